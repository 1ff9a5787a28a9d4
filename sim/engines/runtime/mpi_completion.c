/* Waiting for, testing, cancelling and freeing requests of any kind. */
#include "sim/engines/runtime/handles.h"

/* The requests of one call. */
typedef struct {
    MpiCall call;
    int count;
    MPI_Request *handles;
    gboolean is_plain; /* known to hold only sends, receives and nulls */
} Handles;

MPI_Request proxy_new(Proxy proxy)
{
    Proxy *kept = runtime_keep(&proxy, sizeof proxy);
    kept->self = kept;
    kept->owner = runtime.running;
    return (MPI_Request)kept;
}

Proxy *proxy_of(const char *call, MPI_Request handle)
{
    if (!request_is_real(handle) || request_is_pending(handle))
        return NULL;
    Proxy *proxy = (Proxy *)handle;
    if (!arena_holds(&runtime.handle_arena, proxy) || proxy->self != proxy ||
        proxy->owner != runtime.running)
        runtime_stop(RUN_BAD_ARGUMENT,
                     "called %s on a request that it never started or has already completed", call);
    return proxy;
}

static Handles handles_of(MpiCall call, int count, MPI_Request *handles)
{
    require_count(call.name, count);
    if (count > 0)
        require_pointer(call.name, handles, "request");
    require_array(call, handles, count, sizeof(MPI_Request));
    Handles set = {call, count, handles, TRUE};
    for (int i = 0; i < count && set.is_plain; i++)
        set.is_plain = !proxy_of(call.name, handles[i]);
    return set;
}

static inline Proxy *proxy_at(const Handles *set, int index)
{
    return set->is_plain ? NULL : proxy_of(set->call.name, set->handles[index]);
}

/* The send or receive behind a handle, or NULL. */
static inline Request *request_behind(const Handles *set, int index)
{
    const Proxy *proxy = proxy_at(set, index);
    return proxy ? proxy->started : set->handles[index];
}

typedef enum { HANDLE_INACTIVE, HANDLE_PENDING, HANDLE_DONE } HandleState;

static inline HandleState state_of(const Handles *set, int index)
{
    const Proxy *proxy = proxy_at(set, index);
    Request *request = proxy ? proxy->started : set->handles[index];
    if (proxy && proxy->task)
        return proxy->task->is_done ? HANDLE_DONE : HANDLE_PENDING;
    if (!request)
        return HANDLE_INACTIVE;
    return !request_is_real(request) || request_watch(request) ? HANDLE_DONE : HANDLE_PENDING;
}

static inline int first_in(const Handles *set, HandleState state)
{
    for (int i = 0; i < set->count; i++)
        if (state_of(set, i) == state)
            return i;
    return MPI_UNDEFINED;
}

static gboolean all_are_done(void *set)
{
    return first_in(set, HANDLE_PENDING) == MPI_UNDEFINED;
}

static gboolean any_is_done(void *set)
{
    return first_in(set, HANDLE_DONE) != MPI_UNDEFINED || all_are_done(set);
}

/* Shows a deadlock what the rank waits for, and finds a request that is listed twice. */
static void mark_awaited(const Handles *set, gboolean awaited)
{
    for (int i = 0; i < set->count; i++) {
        Request *request = request_behind(set, i);
        if (request_is_real(request) && awaited)
            request_mark_awaited(set->call.name, request);
        else if (request_is_real(request))
            request->state &= ~REQUEST_AWAITED;
    }
}

static void await(Handles *set, gboolean (*is_over)(void *set))
{
    tasks_advance();
    if (is_over(set))
        return;
    mark_awaited(set, TRUE);
    do
        progress_wait(set->call.name);
    while (!is_over(set));
    mark_awaited(set, FALSE);
}

static gboolean test(Handles *set, gboolean (*is_over)(void *set))
{
    return progress_poll(set->call, set->count > 0 ? (guintptr)set->handles[0] : 0, is_over, set);
}

/* Makes a handle that is not pending null or inactive. Returns the request to retire, or NULL. */
static Request *take(const Handles *set, int index, MPI_Status *status)
{
    Proxy *proxy = proxy_at(set, index);
    Request **place = proxy ? &proxy->started : &set->handles[index];
    Request *request = g_steal_pointer(place);
    if (proxy && proxy->task) {
        own_extras()->open_collectives--;
        proxy->self = NULL;
        set->handles[index] = MPI_REQUEST_NULL;
    }
    if (status)
        give_status(set->call, status, request_status(request));
    if (!request_is_real(request) || !(request->state & REQUEST_SETTLED))
        return request;
    if (request->kind == REQUEST_RECEIVE && !request->partner)
        request_free(request);
    else
        request_release(request);
    return NULL;
}

static void retire_one(const Handles *set, int index, MPI_Status *status)
{
    Request *request = take(set, index, status);
    requests_retire(&request, 1, NULL);
}

static void retire_all(const Handles *set, MPI_Status *statuses)
{
    g_autofree Request **requests = g_new(Request *, set->count);
    for (int i = 0; i < set->count; i++)
        requests[i] = take(set, i, statuses ? &statuses[i] : NULL);
    requests_retire(requests, set->count, NULL);
}

static void retire_any(const Handles *set, int *index, MPI_Status *status)
{
    int first = RESULT(set->call, index) = first_in(set, HANDLE_DONE);
    if (first != MPI_UNDEFINED)
        retire_one(set, first, status);
    else if (status)
        give_status(set->call, status, request_status(MPI_REQUEST_NULL));
}

static void retire_some(const Handles *set, int *completed, int *indices, MPI_Status *statuses)
{
    int done = 0;
    gboolean any_pending = FALSE;
    for (int i = 0; i < set->count; i++) {
        HandleState state = state_of(set, i);
        any_pending |= state == HANDLE_PENDING;
        if (state != HANDLE_DONE)
            continue;
        retire_one(set, i, statuses ? &statuses[done] : NULL);
        RESULT(set->call, &indices[done]) = i;
        done++;
    }
    RESULT(set->call, completed) = done > 0 || any_pending ? done : MPI_UNDEFINED;
}

int handles_wait_all(MpiCall call, int count, MPI_Request *handles, MPI_Status *statuses)
{
    Handles set = {call, count, handles, FALSE};
    mark_awaited(&set, TRUE);
    for (int i = 0; i < count; i++)
        while (state_of(&set, i) == HANDLE_PENDING)
            progress_wait(call.name);
    tasks_advance();
    retire_all(&set, statuses);
    return MPI_SUCCESS;
}

int MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status)
{
    require_pointer(__func__, index, "index");
    Handles set = handles_of(THIS_MPI_CALL, count, requests);
    before_choice();
    await(&set, any_is_done);
    retire_any(&set, index, status);
    return MPI_SUCCESS;
}

int MPI_Waitsome(int count, MPI_Request *requests, int *completed, int *indices,
                 MPI_Status *statuses)
{
    require_pointer(__func__, completed, "count of completed requests");
    Handles set = handles_of(THIS_MPI_CALL, count, requests);
    before_choice();
    await(&set, any_is_done);
    retire_some(&set, completed, indices, statuses);
    return MPI_SUCCESS;
}

static int test_all(MpiCall call, int count, MPI_Request *requests, int *flag, MPI_Status *statuses)
{
    Handles set = handles_of(call, count, requests);
    gboolean done = test(&set, all_are_done);
    RESULT(call, flag) = done;
    if (done) {
        mark_awaited(&set, TRUE);
        retire_all(&set, statuses);
    }
    return MPI_SUCCESS;
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    return test_all(THIS_MPI_CALL, 1, request, flag, status);
}

int MPI_Testall(int count, MPI_Request *requests, int *flag, MPI_Status *statuses)
{
    return test_all(THIS_MPI_CALL, count, requests, flag, statuses);
}

int MPI_Testany(int count, MPI_Request *requests, int *index, int *flag, MPI_Status *status)
{
    Handles set = handles_of(THIS_MPI_CALL, count, requests);
    gboolean done = test(&set, any_is_done);
    RESULT(set.call, flag) = done;
    retire_any(&set, index, done ? status : NULL);
    return MPI_SUCCESS;
}

int MPI_Testsome(int count, MPI_Request *requests, int *completed, int *indices,
                 MPI_Status *statuses)
{
    Handles set = handles_of(THIS_MPI_CALL, count, requests);
    test(&set, any_is_done);
    retire_some(&set, completed, indices, statuses);
    return MPI_SUCCESS;
}

/* The handle stays, but the buffer of a complete request may be used. */
int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status)
{
    Handles set = {THIS_MPI_CALL, 1, &request, FALSE};
    gboolean done = test(&set, all_are_done);
    RESULT(set.call, flag) = done;
    Request *behind = request_behind(&set, 0);
    if (done && status)
        give_status(set.call, status, request_status(behind));
    if (done && request_is_real(behind) && !(behind->state & REQUEST_SETTLED)) {
        behind->state |= REQUEST_SETTLED;
        runtime.observer.retire(&behind, 1);
    }
    return MPI_SUCCESS;
}

int MPI_Cancel(MPI_Request *request)
{
    Handles set = handles_of(THIS_MPI_CALL, 1, request);
    before_choice();
    Request *behind = request_behind(&set, 0);
    if (!behind)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Cancel without an active send or receive");
    if (!request_is_real(behind) || behind->state & (REQUEST_MATCHED | REQUEST_COMPLETE))
        return MPI_SUCCESS;
    if (behind->kind != REQUEST_RECEIVE)
        runtime_stop(RUN_UNSUPPORTED,
                     "cancelled a send, which this engine cannot do; use --engine smpi");
    queue_remove(&runtime.ranks[runtime.running].posted, behind);
    if (runtime.observer.detach)
        runtime.observer.detach(behind, TRUE);
    behind->state |= REQUEST_COMPLETE | REQUEST_SETTLED;
    return MPI_SUCCESS;
}

int MPI_Test_cancelled(const MPI_Status *status, int *flag)
{
    require_pointer(__func__, status, "status");
    RESULT(THIS_MPI_CALL, flag) = status->collsim_cancelled;
    return MPI_SUCCESS;
}

static void finish_receive(void *receive)
{
    request_finish((MpiCall){"MPI_Request_free", NULL}, receive, NULL);
}

int MPI_Request_free(MPI_Request *request)
{
    Handles set = handles_of(THIS_MPI_CALL, 1, request);
    Proxy *proxy = proxy_of(__func__, *request);
    if (!*request || (proxy && proxy->task))
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Request_free on %s",
                     proxy ? "a nonblocking collective" : "MPI_REQUEST_NULL");
    Request *active = take(&set, 0, NULL);
    if (request_is_real(active) && active->kind == REQUEST_RECEIVE)
        task_start(finish_receive, active);
    else if (request_is_real(active))
        request_detach(active, FALSE);
    if (proxy)
        proxy->self = NULL;
    runtime_account(proxy, NULL, NULL);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}
