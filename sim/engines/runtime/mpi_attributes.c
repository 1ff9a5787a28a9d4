/* What a function caches on a communicator. */
#include "sim/engines/runtime/communicator.h"

typedef struct {
    MPI_Comm_copy_attr_function *copy;
    MPI_Comm_delete_attr_function *destroy;
    void *state;
} Keyval;

struct Attribute {
    Attribute *older;
    int keyval;
    void *value;
};

enum { FIRST_KEYVAL = MPI_WTIME_IS_GLOBAL + 1 };

/* These outlive the run, as a shared library's global may keep one. */
static GArray *keyvals;

static Keyval keyval_of(const char *call, int keyval)
{
    if (!keyvals || (guint)keyval - FIRST_KEYVAL >= keyvals->len)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the invalid keyval %d", call, keyval);
    return g_array_index(keyvals, Keyval, keyval - FIRST_KEYVAL);
}

int MPI_Comm_create_keyval(MPI_Comm_copy_attr_function *copy,
                           MPI_Comm_delete_attr_function *destroy, int *keyval, void *state)
{
    keyvals = keyvals ? keyvals : g_array_new(FALSE, FALSE, sizeof(Keyval));
    RESULT(THIS_MPI_CALL, keyval) = FIRST_KEYVAL + (int)keyvals->len;
    g_array_append_vals(keyvals, &(Keyval){copy, destroy, state}, 1);
    return MPI_SUCCESS;
}

int MPI_Comm_free_keyval(int *keyval)
{
    require_pointer(__func__, keyval, "keyval");
    keyval_of(__func__, *keyval);
    *keyval = MPI_KEYVAL_INVALID;
    return MPI_SUCCESS;
}

int MPI_COMM_DUP_FN(MPI_Comm comm G_GNUC_UNUSED, int keyval G_GNUC_UNUSED,
                    void *state G_GNUC_UNUSED, void *value, void *copy, int *flag)
{
    *(void **)copy = value;
    *flag = TRUE;
    return MPI_SUCCESS;
}

static Attribute **find(Communicator *comm, int keyval)
{
    Attribute **link = &comm->attributes;
    while (*link && (*link)->keyval != keyval)
        link = &(*link)->older;
    return link;
}

static void add(Communicator *comm, int keyval, void *value)
{
    comm->attributes =
        runtime_keep(&(Attribute){comm->attributes, keyval, value}, sizeof(Attribute));
}

static void require_success(int code, const char *callback)
{
    if (code != MPI_SUCCESS)
        runtime_stop(RUN_BAD_ARGUMENT, "has an attribute whose %s function returned error %d",
                     callback, code);
}

static void drop(const char *call, Communicator *comm, int keyval)
{
    Keyval callbacks = keyval_of(call, keyval);
    Attribute **link = find(comm, keyval), *attribute = *link;
    if (!attribute)
        return;
    *link = attribute->older;
    if (callbacks.destroy) {
        require_success(callbacks.destroy(comm->handle, keyval, attribute->value, callbacks.state),
                        "delete");
    } else {
        attribute->older = own_extras()->dropped;
        own_extras()->dropped = attribute;
    }
}

void runtime_foreach_attribute(int rank, void (*visit)(const void *value, void *data), void *data)
{
    const RankExtras *extras = runtime.ranks[rank].extras;
    if (!extras)
        return;
    for (const Attribute *each = extras->dropped; each; each = each->older)
        visit(each->value, data);
    for (const Communicator *comm = extras->comms; comm; comm = comm->older)
        for (const Attribute *each = comm->attributes; each; each = each->older)
            visit(each->value, data);
}

void attributes_delete(Communicator *comm)
{
    while (comm->attributes)
        drop("MPI_Comm_free", comm, comm->attributes->keyval);
}

void attributes_copy(const Communicator *from, Communicator *to)
{
    for (const Attribute *each = from->attributes; each; each = each->older) {
        Keyval callbacks = keyval_of("MPI_Comm_dup", each->keyval);
        void *value = NULL;
        int copied = FALSE;
        if (callbacks.copy)
            require_success(callbacks.copy(from->handle, each->keyval, callbacks.state, each->value,
                                           &value, &copied),
                            "copy");
        if (copied)
            add(to, each->keyval, value);
    }
}

int MPI_Comm_set_attr(MPI_Comm comm, int keyval, void *value)
{
    drop(__func__, communicator_of(__func__, comm), keyval);
    add(communicator_of(__func__, comm), keyval, value);
    return MPI_SUCCESS;
}

int MPI_Comm_delete_attr(MPI_Comm comm, int keyval)
{
    drop(__func__, communicator_of(__func__, comm), keyval);
    return MPI_SUCCESS;
}

int MPI_Comm_get_attr(MPI_Comm comm, int keyval, void *value, int *flag)
{
    /* The bound on tags is the least that the standard allows. */
    static const int predefined[] = {[MPI_TAG_UB] = 32767,
                                     [MPI_HOST] = MPI_PROC_NULL,
                                     [MPI_IO] = MPI_ANY_SOURCE,
                                     [MPI_WTIME_IS_GLOBAL] = TRUE};
    const Attribute *attribute = *find(communicator_of(__func__, comm), keyval);
    gboolean is_predefined = keyval > MPI_KEYVAL_INVALID && keyval < FIRST_KEYVAL;
    if (!is_predefined)
        keyval_of(__func__, keyval);
    RESULT(THIS_MPI_CALL, flag) = is_predefined || attribute;
    if (is_predefined || attribute)
        RESULT(THIS_MPI_CALL, (const void **)value) =
            attribute ? attribute->value : (const void *)&predefined[keyval];
    return MPI_SUCCESS;
}
