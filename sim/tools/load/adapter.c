#include "sim/tools/load/adapter.h"

#include "sim/engines/invocation/invocation.h"

/* The arguments of each MPI call, a letter each. */
static const char *const signatures[COLL_N_COLLECTIVES] = {
    [COLL_ALLGATHER] = "sNTrntc", [COLL_ALLREDUCE] = "srntoc",
    [COLL_ALLTOALL] = "sNTrntc",  [COLL_BARRIER] = "c",
    [COLL_BCAST] = "rntRc",       [COLL_EXSCAN] = "srntoc",
    [COLL_GATHER] = "sNTrntRc",   [COLL_PREFIX_TOTAL] = "srantoc",
    [COLL_REDUCE] = "srntoRc",    [COLL_REDUCE_SCATTER] = "srvtoc",
    [COLL_SCAN] = "srntoc",       [COLL_REDUCE_SCATTER_BLOCK] = "srntoc",
    [COLL_SCATTER] = "sNTrntRc",
};

typedef struct {
    char letter;
    const char *declaration, *value;
} Argument;

/* Beside MPI_IN_PLACE the standard ignores the count and the type, so those are made useless. */
static const Argument arguments[] = {
    {'s', "const void *sendbuf", "collsim_send"},
    {'N', "int sendcount", "collsim_send == MPI_IN_PLACE ? 0 : collsim_count"},
    {'T', "MPI_Datatype sendtype",
     "collsim_send == MPI_IN_PLACE ? MPI_DATATYPE_NULL : collsim_type"},
    {'r', "void *recvbuf", "collsim_recv"},
    {'a', "void *total", "collsim_total"},
    {'n', "int count", "collsim_recv == MPI_IN_PLACE ? 0 : collsim_count"},
    {'v', "const int counts[]", "collsim_counts"},
    {'t', "MPI_Datatype type", "collsim_recv == MPI_IN_PLACE ? MPI_DATATYPE_NULL : collsim_type"},
    {'o', "MPI_Op op", "collsim_op"},
    {'R', "int root", "collsim_root"},
    {'c', "MPI_Comm comm", "collsim_comm"},
};

#define INNER_FUNCTION                                                                             \
    "int collsim_inner_%s(void *collsim_send, void *collsim_recv, void *collsim_total, "           \
    "long collsim_count, int *collsim_counts, MPI_Datatype collsim_type, MPI_Op collsim_op, "      \
    "int collsim_root, MPI_Comm collsim_comm)"

static void append_arguments(GString *text, CollCollective collective, gboolean declare)
{
    for (const char *letter = signatures[collective]; *letter; letter++) {
        const Argument *argument = arguments;
        while (argument->letter != *letter)
            argument++;
        g_string_append(text, declare ? argument->declaration : argument->value);
        g_string_append(text, letter[1] ? ", " : ")");
    }
}

void adapter_append_inner(GString *text, CollCollective collective, const char *function)
{
    g_string_append_printf(text,
                           "#pragma GCC diagnostic error \"-Wincompatible-pointer-types\"\n"
                           "#pragma GCC diagnostic error \"-Wint-conversion\"\n"
                           "#include <mpi.h>\n" INNER_FUNCTION "\n{\nreturn %s(",
                           function, function);
    append_arguments(text, collective, FALSE);
    g_string_append(text, ";\n}\n");
}

void adapter_append_outer(GString *text, CollCollective collective, const char *function)
{
    g_string_append_printf(
        text,
        "#include <algorithms/call.h>\n" INNER_FUNCTION ";\n"
        "int " LOADED_FUNCTION_PREFIX "%s_%s(const CollCall *call)\n{\n"
        "return collsim_inner_%s((void *)call->send, call->recv, call->total, call->count, "
        "(int *)call->counts, call->type, call->op, call->root, call->comm);\n}\n",
        function, coll_collectives[collective].name, function, function);
}

char *adapter_signature(CollCollective collective, const char *function)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "int %s(", function);
    append_arguments(text, collective, TRUE);
    return g_string_free(text, FALSE);
}
