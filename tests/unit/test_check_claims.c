/* Faults that only a built-in can have: a false declaration, and a misread node map. */
#include "sim/engines/symbolic/job.h"
#include "sim/engines/symbolic/memory.h"

static Invocation *invoke(Case call, int ppn, Placement placement)
{
    Setup setup = {.engine = ENGINE_SYMBOLIC};
    call.mapping = (Mapping){ppn, placement};
    return invocation_new(&setup, &call, NULL);
}

/* A bit for each kind. */
static unsigned found_in(const Invocation *invocation)
{
    g_auto(Findings) findings = {0};
    symbolic_check_trial(invocation, &findings);
    return findings.current;
}

static gboolean mixes_up_the_order(const CollAlgorithm *algorithm)
{
    for (int ranks = 2; ranks <= 16; ranks++) {
        Case call = {algorithm->collective, algorithm->name, .ranks = ranks, .count = ranks,
                     .op = CASE_OP_NONCOMMUTATIVE};
        call.root = coll_collectives[call.collective].rooted ? ranks / 2 : 0;
        CollShape shape = case_shape(&call);
        shape.commutative = true;
        g_autoptr(Invocation) invocation = invoke(call, 2, PLACEMENT_CYCLIC);
        if (!coll_choice_unmet(invocation->choice, &shape) &&
            found_in(invocation) & 1U << FAULT_WRONG_RESULT)
            return TRUE;
    }
    return FALSE;
}

/* A needless restriction would keep a good algorithm out of every export. */
static void test_commutativity_is_needed_where_declared(void)
{
    int declared = 0;
    for (const CollAlgorithm *const *each = coll_catalog; *each; each++) {
        if (!((*each)->restrictions & COLL_NEEDS_COMMUTATIVE))
            continue;
        declared++;
        if (!mixes_up_the_order(*each))
            g_test_fail_printf("%s %s keeps the order", coll_collectives[(*each)->collective].name,
                               (*each)->name);
    }
    g_assert_cmpint(declared, >, 0);
}

/* A reconstruction of Open MPI issue 12550: a logarithmic allreduce that runs the linear one. */
static void test_false_claim_of_logarithmic_cost(void)
{
    Case call = {COLL_ALLREDUCE, "basic_linear", .ranks = 64, .count = 1};
    g_autoptr(Invocation) invocation = invoke(call, 1, PLACEMENT_BLOCK);
    g_assert_cmphex(found_in(invocation), ==, 0);
    CollAlgorithm boaster = *invocation->choice->algorithm;
    boaster.logarithmic = true;
    const CollAlgorithm *honest = invocation->choice->algorithm;
    invocation->choice->algorithm = &boaster;
    g_assert_cmphex(found_in(invocation), ==, 1U << WARNING_NOT_LOGARITHMIC);
    invocation->choice->algorithm = honest;
}

static gboolean assumes_block_placement;

/* A reconstruction of Open MPI commit e36e0c25e7, as a broadcast from rank 0 through leaders. */
static const CollNodeMap *map;

static int bcast_through_leaders(const CollArguments *call, const int64_t *parameters G_GNUC_UNUSED)
{
    int rank, count = (int)call->count;
    MPI_Comm_rank(call->comm, &rank);
    int node = map->node_of[rank], index = map->local_index[rank];
    int leader = assumes_block_placement ? rank - index : map->members[map->first[node]];
    if (rank > 0)
        MPI_Recv(call->recvbuf, count, call->type, index > 0 ? leader : 0, 0, call->comm,
                 MPI_STATUS_IGNORE);
    for (int other = 1; rank == 0 && other < map->nodes; other++)
        MPI_Send(call->recvbuf, count, call->type, map->members[map->first[other]], 0, call->comm);
    for (int i = map->first[node] + 1; index == 0 && i < map->first[node + 1]; i++)
        MPI_Send(call->recvbuf, count, call->type, map->members[i], 0, call->comm);
    return MPI_SUCCESS;
}

static void test_placement(void)
{
    for (Placement placement = 0; placement < N_PLACEMENTS; placement++) {
        Case call = {COLL_BCAST, "binomial", .ranks = 5, .count = 2};
        g_autoptr(Invocation) invocation = invoke(call, 2, placement);
        invocation->function = &(LoadedFunction){.run = bcast_through_leaders};
        invocation->call.loaded = TRUE;
        map = invocation->node_map;
        assumes_block_placement = FALSE;
        g_assert_cmphex(found_in(invocation), ==, 0);
        assumes_block_placement = TRUE;
        g_assert_cmphex(found_in(invocation), ==,
                        placement == PLACEMENT_CYCLIC ? 1U << FAULT_DEADLOCK : 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    memory_prepare();
    g_test_add_func("/check/commutativity-is-needed", test_commutativity_is_needed_where_declared);
    g_test_add_func("/check/false-claim-of-logarithmic-cost", test_false_claim_of_logarithmic_cost);
    g_test_add_func("/check/placement", test_placement);
    return g_test_run();
}
