#include "sim/tools/load/adapter.h"

#include "sim/engines/invocation/invocation.h"

#define QUOTED(...) #__VA_ARGS__
#define EXPANDED(...) QUOTED(__VA_ARGS__)
#define DECLARED(argument) EXPANDED(COLL_PARAMETER(argument)) " "
#define PASSED(argument) "collsim_" #argument ", "

static const struct {
    const char *declared, *passed;
} signatures[COLL_N_COLLECTIVES] = {
#define COLLECTIVE(ID, name, library, SIGNATURE, ...)                                              \
    {SIGNATURE(DECLARED) "MPI_Comm comm", SIGNATURE(PASSED) "collsim_comm"},
#include "algorithms/base/collectives.def"
};

/* The types are those that convert to whatever a user may have declared. */
#define INNER_FUNCTION                                                                             \
    "int collsim_inner_%s(void *collsim_sendbuf, long collsim_sendcount, "                         \
    "MPI_Datatype collsim_sendtype, void *collsim_recvbuf, void *collsim_total, "                  \
    "long collsim_count, int *collsim_sendcounts, int *collsim_senddispls, int *collsim_counts, "  \
    "int *collsim_displs, MPI_Datatype collsim_type, MPI_Op collsim_op, "                          \
    "int collsim_root, MPI_Comm collsim_comm)"

void adapter_append_inner(GString *text, CollCollective collective, const char *function)
{
    g_string_append_printf(text,
                           "#pragma GCC diagnostic error \"-Wincompatible-pointer-types\"\n"
                           "#pragma GCC diagnostic error \"-Wint-conversion\"\n"
                           "#include <mpi.h>\n" INNER_FUNCTION "\n{\nreturn %s(%s);\n}\n",
                           function, function, signatures[collective].passed);
}

void adapter_append_outer(GString *text, CollCollective collective, const char *function)
{
    g_string_append_printf(
        text,
        "#include <algorithms/call.h>\n" INNER_FUNCTION ";\n"
        "int " LOADED_FUNCTION_PREFIX "%s_%s(const CollArguments *given)\n{\n"
        "return collsim_inner_%s((void *)given->sendbuf, given->sendcount, given->sendtype, "
        "given->recvbuf, given->total, given->count, (int *)given->sendcounts, (int "
        "*)given->senddispls, (int *)given->counts, (int *)given->displs, given->type, "
        "given->op, given->root, given->comm);\n}\n",
        function, coll_collectives[collective].name, function, function);
}

char *adapter_signature(CollCollective collective, const char *function)
{
    return g_strdup_printf("int %s(%s)", function, signatures[collective].declared);
}
