/* Hints. They can be read back, and no call acts on them. */
#include "sim/engines/runtime/communicator.h"

typedef struct Hint {
    const struct Hint *older;
    const char *key, *value;
} Hint;

typedef struct CollsimInfo {
    const struct CollsimInfo *self; /* NULL once it is freed */
    const Hint *newest;
} Info;

static MPI_Info info_new(const Hint *hints)
{
    Info *info = runtime_keep(&(Info){NULL, hints}, sizeof *info);
    return info->self = info;
}

static Info *info_of(const char *call, MPI_Info info)
{
    if (!arena_holds(&runtime.handle_arena, info) || info->self != info)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with a null, freed or invalid info", call);
    return (Info *)info;
}

int MPI_Info_create(MPI_Info *info)
{
    RESULT(THIS_MPI_CALL, info) = info_new(NULL);
    return MPI_SUCCESS;
}

int MPI_Info_dup(MPI_Info info, MPI_Info *made)
{
    RESULT(THIS_MPI_CALL, made) = info_new(info_of(__func__, info)->newest);
    return MPI_SUCCESS;
}

int MPI_Info_set(MPI_Info info, const char *key, const char *value)
{
    Info *own = info_of(__func__, info);
    require_pointer(__func__, key, "key");
    require_pointer(__func__, value, "value");
    Hint hint = {own->newest, runtime_keep(key, strlen(key) + 1),
                 runtime_keep(value, strlen(value) + 1)};
    own->newest = runtime_keep(&hint, sizeof hint);
    return MPI_SUCCESS;
}

int MPI_Info_get(MPI_Info info, const char *key, int room, char *value, int *flag)
{
    require_pointer(__func__, key, "key");
    require_count(__func__, room);
    const Hint *hint = info_of(__func__, info)->newest;
    while (hint && !g_str_equal(hint->key, key))
        hint = hint->older;
    RESULT(THIS_MPI_CALL, flag) = hint != NULL;
    size_t bytes = hint ? MIN(strlen(hint->value), (size_t)room) + 1 : 0;
    if (hint)
        g_strlcpy(require_result(THIS_MPI_CALL, value, bytes), hint->value, bytes);
    return MPI_SUCCESS;
}

int MPI_Info_free(MPI_Info *info)
{
    require_pointer(__func__, info, "info");
    info_of(__func__, *info)->self = NULL;
    *info = MPI_INFO_NULL;
    return MPI_SUCCESS;
}

int MPI_Comm_set_info(MPI_Comm comm, MPI_Info info G_GNUC_UNUSED)
{
    communicator_of(__func__, comm);
    return MPI_SUCCESS;
}

/* The standard asks for the hints in use. */
int MPI_Comm_get_info(MPI_Comm comm, MPI_Info *info)
{
    communicator_of(__func__, comm);
    RESULT(THIS_MPI_CALL, info) = info_new(NULL);
    return MPI_SUCCESS;
}
