/* The runtime, under an observer that really moves the bytes. Expectations are MPI's rules. */
#include <stdlib.h>

#include "sim/engines/runtime/runtime.h"

#define WORLD MPI_COMM_WORLD

typedef struct {
    Request request;
    void *bytes;
} Parcel;

static gboolean eager;
static int size;

static void post(Request *request)
{
    gboolean sends = request->kind != REQUEST_RECEIVE;
    ((Parcel *)request)->bytes = sends ? g_memdup2(request->buffer, request_bytes(request)) : NULL;
    request->holds_memory = sends;
    if (request->kind == REQUEST_SEND && eager)
        runtime_complete(request);
}

static void match(Request *send, Request *receive)
{
    if (!(send->state & REQUEST_COMPLETE))
        runtime_complete(send);
    runtime_complete(receive);
}

static void retire(Request **requests, int count)
{
    for (int i = 0; i < count; i++) {
        const Parcel *send = (Parcel *)requests[i]->partner;
        if (requests[i]->kind == REQUEST_RECEIVE && send->bytes)
            memcpy(requests[i]->buffer, send->bytes, request_bytes(&send->request));
    }
}

static void forget(Request *request)
{
    g_free(((Parcel *)request)->bytes);
}

static void *allocate(size_t bytes)
{
    return g_malloc(bytes);
}

static Observer moving_bytes(void (*run_rank)(int rank))
{
    return (Observer){.request_size = sizeof(Parcel),
                      .run_rank = run_rank,
                      .post = post,
                      .match = match,
                      .retire = retire,
                      .forget = forget,
                      .allocate_payload = allocate,
                      .free_payload = g_free};
}

static RunOutcome run(void (*run_rank)(int rank), int ranks, gboolean eager_sends)
{
    Observer observer = moving_bytes(run_rank);
    RunOutcome outcome;
    eager = eager_sends;
    size = ranks;
    runtime_run(&observer, ranks, &outcome);
    return outcome;
}

static void send_int(int value, int to, int tag)
{
    MPI_Send(&value, 1, MPI_INT, to, tag, WORLD);
}

static int receive_int(int from, int tag, MPI_Status *status)
{
    int value = -1;
    MPI_Recv(&value, 1, MPI_INT, from, tag, WORLD, status);
    return value;
}

static void finishes(gconstpointer run_rank)
{
    for (int in_sweeps = FALSE; in_sweeps <= TRUE; in_sweeps++) {
        Observer observer = moving_bytes((void (*)(int))run_rank);
        observer.sweeps = in_sweeps;
        RunOutcome outcome;
        eager = TRUE;
        size = 300;
        runtime_run(&observer, size, &outcome);
        g_assert_cmpstr(outcome.message, ==, "");
        g_assert_cmpint(outcome.end, ==, RUN_FINISHED);
    }
}

/* Enough senders for the root's queue to be hashed, and then made whole by the wildcard. */
static void keeps_order_by_source_and_tag(int rank)
{
    int root = size - 1;
    for (int i = 0; i < 6 && rank != root; i++)
        send_int(10 * rank + i, root, i % 3);
    if (rank != root)
        return;
    for (int source = root - 1; source >= 0; source--) {
        g_assert_cmpint(receive_int(source, 2, NULL), ==, 10 * source + 2);
        g_assert_cmpint(receive_int(source, 2, NULL), ==, 10 * source + 5);
        g_assert_cmpint(receive_int(source, MPI_ANY_TAG, NULL), ==, 10L * source);
    }
    static const int left[] = {1, 3, 4};
    for (int i = 0; i < 3 * root; i++) {
        MPI_Status status;
        g_assert_cmpint(receive_int(MPI_ANY_SOURCE, MPI_ANY_TAG, &status), ==,
                        10 * (i / 3) + left[i % 3]);
        g_assert_cmpint(status.MPI_SOURCE, ==, i / 3);
        g_assert_cmpint(status.MPI_TAG, ==, left[i % 3] % 3);
    }
}

static void the_oldest_receive_wins(int rank)
{
    if (rank > 0) {
        send_int(rank, 0, 0);
        send_int(-rank, 0, 0);
        return;
    }
    g_autofree int *values = g_new0(int, 2 * (size_t)size);
    g_autofree MPI_Request *requests = g_new0(MPI_Request, 2 * (size_t)size);
    for (int i = 1; i < size; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, i, 0, WORLD, &requests[i]);
    for (int i = size + 1; i < 2 * size; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &requests[i]);
    MPI_Waitall(2 * size, requests, MPI_STATUSES_IGNORE);
    for (int i = 1; i < size; i++) {
        g_assert_cmpint(values[i], ==, i);
        g_assert_cmpint(values[size + i], ==, -i);
        g_assert_null(requests[i]);
    }
}

static void keeps_stacks_of_any_depth(int rank)
{
    for (int round = 1; round < 4; round++) {
        int length = 1 + rank * round * round, locals[length], token = rank;
        for (int i = 0; i < length; i++)
            locals[i] = rank ^ i;
        MPI_Sendrecv_replace(&token, 1, MPI_INT, (rank + size - 1) % size, 0, (rank + 1) % size, 0,
                             WORLD, MPI_STATUS_IGNORE);
        g_assert_cmpint(token, ==, (rank + 1) % size);
        for (int i = 0; i < length; i++)
            g_assert_cmpint(locals[i], ==, rank ^ i);
    }
}

static void reports_counts_and_null_peers(int rank)
{
    char text[8] = "hello";
    MPI_Status status;
    int count;
    MPI_Sendrecv(text, 6, MPI_CHAR, rank ^ 1, 7, text, 2, MPI_INT, rank ^ 1, 7, WORLD, &status);
    MPI_Get_count(&status, MPI_SHORT, &count);
    g_assert_cmpint(count, ==, 3);
    MPI_Get_count(&status, MPI_INT, &count);
    g_assert_cmpint(count, ==, MPI_UNDEFINED);

    MPI_Sendrecv(NULL, 1, MPI_INT, MPI_PROC_NULL, 0, NULL, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD,
                 &status);
    MPI_Get_count(&status, MPI_INT, &count);
    g_assert_cmpint(count, ==, 0);
    g_assert_cmpint(status.MPI_SOURCE, ==, MPI_PROC_NULL);
}

/* Rank 1 sends only once rank 0 has seen rank 2's messages. */
static void waits_for_any_and_some(int rank)
{
    if (rank == 1)
        send_int(receive_int(0, 0, NULL), 0, 0);
    for (int i = 0; i < 2 && rank == 2; i++)
        send_int(20 + i, 0, 0);
    if (rank != 0)
        return;
    int values[3], indices[3], found;
    MPI_Request requests[3];
    for (int i = 0; i < 3; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, MIN(i + 1, 2), 0, WORLD, &requests[i]);
    MPI_Waitsome(3, requests, &found, indices, MPI_STATUSES_IGNORE);
    g_assert_cmpmem(indices, found * sizeof(int), ((int[]){1, 2}), 2 * sizeof(int));
    send_int(10, 1, 0);
    MPI_Waitany(3, requests, &found, MPI_STATUS_IGNORE);
    g_assert_cmpint(found, ==, 0);
    g_assert_cmpmem(values, sizeof values, ((int[]){10, 20, 21}), sizeof values);
    MPI_Waitany(3, requests, &found, MPI_STATUS_IGNORE);
    g_assert_cmpint(found, ==, MPI_UNDEFINED);
}

static void both_send_first(int rank)
{
    send_int(0, rank ^ 1, 4);
    receive_int(rank ^ 1, 4, NULL);
}

static void test_deadlock(void)
{
    g_assert_cmpint(run(both_send_first, 2, TRUE).end, ==, RUN_FINISHED);
    RunOutcome outcome = run(both_send_first, 2, FALSE);
    g_assert_cmpint(outcome.end, ==, RUN_DEADLOCK);
    g_assert_cmpstr(outcome.message, ==,
                    "deadlock of 2 of 2 ranks: rank 0 waits to send to rank 1 (tag 4); "
                    "rank 1 waits to send to rank 0 (tag 4)");
    g_assert_cmpint(outcome.n_frames, >, 2);
}

static int recurse(int depth)
{
    volatile char frame[256] = {(char)depth};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

static const struct {
    RunEnd end;
    const char *message;
} mistakes[] = {
    {RUN_BAD_ARGUMENT, "rank 1 called MPI_Send with the negative count -2"},
    {RUN_BAD_ARGUMENT, "rank 1 called MPI_Recv with the source -1, but the ranks are 0 to 1"},
    {RUN_BAD_ARGUMENT, "rank 1 called MPI_Send with the negative tag -1"},
    {RUN_BAD_ARGUMENT, "rank 1 called MPI_Send with MPI_IN_PLACE as a buffer"},
    {RUN_BAD_ARGUMENT, "rank 1 called MPI_Wait on a request that it never started or has already*"},
    {RUN_BAD_ARGUMENT, "rank 1 called MPI_Waitall with the same request twice"},
    {RUN_TRUNCATION, "*rank 0 sends 4 bytes with tag 0, and rank 1 receives at most 3"},
    {RUN_UNSUPPORTED, "rank 1 called MPI_Win_fence, *--engine smpi"},
    {RUN_DEADLOCK, "*rank 1 waits to receive from rank 0 (tag 9), which has returned"},
    {RUN_CRASH, "rank 1 called abort()*"},
    {RUN_STACK_OVERFLOW, "rank 1 overflowed its stack of 8 MiB"},
};
static guint mistake;

static void makes_a_mistake(int rank)
{
    int value = 0;
    MPI_Request requests[2];
    MPI_Isend(&value, 1, MPI_INT, 1, rank, WORLD, &requests[0]);
    requests[1] = requests[0];
    if (rank == 0)
        return;
    switch (mistake) {
    case 0:
        MPI_Send(&value, -2, MPI_INT, 0, 0, WORLD);
        break;
    case 1:
        receive_int(-1, 0, NULL);
        break;
    case 2:
        send_int(0, 0, -1);
        break;
    case 3:
        MPI_Send(MPI_IN_PLACE, 1, MPI_INT, 0, 0, WORLD);
        break;
    case 4:
        MPI_Wait(&requests[0], NULL);
        MPI_Wait(&requests[1], NULL);
        break;
    case 5:
        MPI_Waitall(2, requests, NULL);
        break;
    case 6:
        MPI_Recv(&value, 3, MPI_CHAR, 0, 0, WORLD, NULL);
        break;
    case 7:
        MPI_Win_fence(0, MPI_WIN_NULL);
        break;
    case 8:
        receive_int(0, 9, NULL);
        break;
    case 9:
        abort();
    default:
        recurse(0);
    }
}

static void test_mistakes(void)
{
    for (mistake = 0; mistake < G_N_ELEMENTS(mistakes); mistake++) {
        RunOutcome outcome = run(makes_a_mistake, 2, TRUE);
        if (!g_pattern_match_simple(mistakes[mistake].message, outcome.message))
            g_assert_cmpstr(outcome.message, ==, mistakes[mistake].message);
        g_assert_cmpint(outcome.end, ==, mistakes[mistake].end);
        g_assert_cmpint(run(both_send_first, 4, TRUE).end, ==, RUN_FINISHED);
    }
}

static void talks_forever(int rank)
{
    for (;;)
        both_send_first(rank);
}

static void computes_forever(int rank)
{
    for (volatile int spinning = TRUE; spinning;)
        (void)rank;
}

static void test_endless(void)
{
    RunOutcome outcome;
    Observer observer = moving_bytes(talks_forever);
    observer.max_requests = 1000;
    eager = TRUE;
    runtime_run(&observer, 2, &outcome);
    g_assert_cmpint(outcome.end, ==, RUN_ENDLESS);

    observer.run_rank = computes_forever;
    observer.patience = 1;
    runtime_run(&observer, 2, &outcome);
    g_assert_cmpint(outcome.end, ==, RUN_ENDLESS);
}

static void sees_a_larger_world(int rank)
{
    int in_call, in_world, world_size;
    MPI_Comm_rank(runtime_call_comm(), &in_call);
    MPI_Comm_rank(WORLD, &in_world);
    MPI_Comm_size(WORLD, &world_size);
    g_assert_cmpint(in_call, ==, rank);
    g_assert_cmpint(in_world, ==, 2 - rank);
    g_assert_cmpint(world_size, ==, 3);
    if (rank == 1)
        send_int(0, 0, 0);
}

static void test_larger_world(void)
{
    RunOutcome outcome;
    Observer observer = moving_bytes(sees_a_larger_world);
    observer.in_larger_world = TRUE;
    runtime_run(&observer, 2, &outcome);
    g_assert_cmpint(outcome.end, ==, RUN_BAD_ARGUMENT);
    g_assert_nonnull(strstr(outcome.message, "not in the communicator of the call"));
}

enum { STRIP_REACH = 128 };

static Strip random_strip(GRand *random, gboolean holds[STRIP_REACH])
{
    Strip strip = {g_rand_int_range(random, 50, 70), g_rand_int_range(random, 1, 7),
                   g_rand_int_range(random, 1, 5), .stride = g_rand_int_range(random, -8, 9)};
    for (int i = 0; i < strip.count * strip.bytes; i++)
        holds[strip.offset + i / strip.bytes * strip.stride + i % strip.bytes] = TRUE;
    return strip;
}

static void test_strips_meet_where_arrays_do(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20000; trial++) {
        gboolean in_one[STRIP_REACH] = {0}, in_other[STRIP_REACH] = {0};
        Strip one = random_strip(random, in_one), other = random_strip(random, in_other);
        gint64 first = G_MAXINT64;
        for (int at = STRIP_REACH - 1; at >= 0; at--)
            first = in_one[at] && in_other[at] ? at : first;
        g_assert_cmpint(strips_first_common(&one, &other), ==, first);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/runtime/order", keeps_order_by_source_and_tag, finishes);
    g_test_add_data_func("/runtime/oldest-receive", the_oldest_receive_wins, finishes);
    g_test_add_data_func("/runtime/stacks", keeps_stacks_of_any_depth, finishes);
    g_test_add_data_func("/runtime/status", reports_counts_and_null_peers, finishes);
    g_test_add_data_func("/runtime/wait-any", waits_for_any_and_some, finishes);
    g_test_add_func("/runtime/deadlock", test_deadlock);
    g_test_add_func("/runtime/mistakes", test_mistakes);
    g_test_add_func("/runtime/endless", test_endless);
    g_test_add_func("/runtime/larger-world", test_larger_world);
    g_test_add_func("/runtime/strips", test_strips_meet_where_arrays_do);
    return g_test_run();
}
