#include "models/library/facts/mpich_keys.h"

const MpichGuard mpich_guards[N_LIBRARY_CONDITIONS] = {
    [WHEN_NONCOMMUTATIVE] = {"is_commutative=yes", "is_commutative=no", TRUE},
    [WHEN_USER_OPERATION] = {"is_op_built_in=yes", "is_op_built_in=no", TRUE},
    [WHEN_IN_PLACE] = {"is_sendbuf_inplace=no", "is_sendbuf_inplace=yes", TRUE},
    [WHEN_NOT_IN_PLACE] = {"is_sendbuf_inplace=yes", "is_sendbuf_inplace=no", TRUE},
    [WHEN_UNEQUAL_BLOCKS] = {"is_block_regular=yes", "is_block_regular=no", TRUE},
    [WHEN_NOT_POWER_OF_TWO] = {"comm_size=pow2", "comm_size=any", TRUE},
    [WHEN_ONE_RANK_A_NODE] = {"comm_hierarchy=parent", "comm_hierarchy=any", TRUE},
    [WHEN_INTERLEAVED_NODES] = {"is_node_consecutive=yes", "is_node_consecutive=no", TRUE},
    [WHEN_COUNT_BELOW_POWER] = {"count<pow2", "count=any", FALSE},
};

char *mpich_leaf_key(const char *collective, const char *name)
{
    return g_strdup_printf("algorithm=MPIR_%c%s_intra_%s", g_ascii_toupper(*collective),
                           collective + 1, name);
}

static const char *passing_composition(const Library *library, const char *collective)
{
    static const char *const by_gamma[] = {"bcast", "reduce", NULL};
    static const char *const by_beta[] = {"allreduce", "barrier", "scan", NULL};
    static const char *const by_beta_after_4_0[] = {"allgather", "alltoall", NULL};
    if (g_strv_contains(by_gamma, collective))
        return "gamma";
    return g_strv_contains(by_beta, collective) ||
                   (library->version > 40 && g_strv_contains(by_beta_after_4_0, collective))
               ? "beta"
               : "alpha";
}

char *mpich_composition_key(const Library *library, const char *collective, const char *name)
{
    return g_strdup_printf(
        "composition=MPIDI_%c%s_intra_composition_%s", g_ascii_toupper(*collective), collective + 1,
        g_str_equal(name, LIBRARY_FLAT) ? passing_composition(library, collective) : name);
}
