#include "sim/native/preload/call.h"

#include "algorithms/any_call.h"
#include "algorithms/packing.h"
#include "sim/native/preload/buffers.h"
#include "sim/native/preload/notice.h"
#include "sim/native/preload/profile.h"
#include "sim/native/preload/report.h"

/* The fate is SERVED if the rule has an algorithm for some operation. */
static PreloadOutcome find_rule(const PreloadCall *call, int64_t bytes, int64_t element_bytes)
{
    const LiveRow *row = live_rows_nearest(&call->team->rows, call->collective, element_bytes);
    bool knows_size = preload_all_know_size(call->collective);
    if (!knows_size && row->n_rules > 1)
        return (PreloadOutcome){.fate = LEFT_WITHOUT_SIZE};
    const LiveRule *rule = knows_size ? live_row_rule(preload_job.table, row, bytes) : row->rules;
    if (!rule)
        return (PreloadOutcome){.fate = LEFT_OUTSIDE_SIZES};
    return (PreloadOutcome){rule->choice[false] || rule->choice[true] ? SERVED : LEFT_BY_RULE,
                            .rule = rule};
}

/* Each question to MPI costs time, and a call without lists that is handed on needs only one. */
static PreloadOutcome find_rule_by_one_block(const PreloadCall *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    const CollArguments *given = &call->given;
    bool sent = info->has_send_type && !coll_roles_of(info, given, call->team->rank).receives;
    int64_t count = sent ? given->sendcount : given->count, size = 0, bytes = 0;
    if (coll_bytes_of(sent ? given->sendtype : given->type, 1, &size) != MPI_SUCCESS || count < 0 ||
        __builtin_mul_overflow(count, size, &bytes))
        return (PreloadOutcome){.fate = LEFT_FOR_ARGUMENTS};
    return find_rule(call, bytes, info->reduces ? size : coll_word_of(bytes));
}

/* Everything here follows from what MPI demands to be equal on all ranks. */
static PreloadOutcome choose(const PreloadCall *call)
{
    const PreloadTeam *team = call->team;
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    if (team->rows.first[call->collective] == team->rows.first[call->collective + 1])
        return (PreloadOutcome){.fate = LEFT_OUTSIDE_RANKS};
    PreloadOutcome found = {.fate = SERVED};
    if (info->has_data && !info->has_counts)
        found = find_rule_by_one_block(call);
    if (found.fate != SERVED)
        return found;
    CollShape shape;
    if (coll_shape_of(call->collective, &call->given, team->rank, team->ranks, &shape) !=
        MPI_SUCCESS)
        return (PreloadOutcome){.fate = LEFT_FOR_ARGUMENTS};
    shape.nodes = team->node_map->nodes;
    if (!found.rule)
        found = find_rule(call, shape.count * shape.element_bytes, shape.element_bytes);
    if (found.fate != SERVED)
        return found;

    const CollChoice *choice = found.rule->choice[shape.commutative];
    if (!choice)
        return (PreloadOutcome){.fate = LEFT_BY_RULE};
    if (coll_choice_unmet(choice, &shape))
        return (PreloadOutcome){.fate = LEFT_NOT_APPLICABLE};
    /* A reduce_scatter's counts are the same everywhere. */
    if (call->clipped && info->reduces)
        return (PreloadOutcome){.fate = LEFT_FOR_ARGUMENTS};
    return (PreloadOutcome){SERVED, shape.commutative, found.rule};
}

/* Where a buffer lies is each rank's own affair, so they have to ask each other. */
static bool any_rank_uses_device(const PreloadCall *call)
{
    if (!preload_job.has_devices || !coll_collectives[call->collective].has_data)
        return false;
    int any = preload_uses_device(call);
    PMPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, call->given.comm);
    return any;
}

static int run(const PreloadCall *call, const CollChoice *choice)
{
    if (call->clipped)
        preload_notice("%s: the table's algorithm takes no count or displacement above 2147483647; "
                       "make its rule \"default\"",
                       coll_collectives[call->collective].name);
    int code = call->clipped ? MPI_ERR_COUNT
                             : coll_run_arguments(choice, &call->given, call->team->node_map);
    if (code != MPI_SUCCESS)
        PMPI_Comm_call_errhandler(call->given.comm, code);
    return code;
}

bool preload_serve(PreloadCall *call, int *code)
{
    PreloadTeam *team = call->team = preload_team_of(call->given.comm);
    if (!team)
        return false;
    if (preload_job.profiles)
        call->start = PMPI_Wtime();
    PreloadOutcome outcome = choose(call);
    if (outcome.fate == SERVED && any_rank_uses_device(call))
        outcome.fate = LEFT_ON_DEVICE;
    if (outcome.fate == SERVED && !preload_team_use_channel(team, call->given.comm))
        outcome.fate = LEFT_WITHOUT_CHANNEL;
    if (preload_job.reports && team->rank == 0)
        preload_report_count(call->collective, outcome);
    if (outcome.fate == SERVED)
        *code = run(call, outcome.rule->choice[outcome.commutative]);
    return outcome.fate == SERVED;
}

int preload_finish(const PreloadCall *call, int code)
{
    if (preload_job.profiles && call->team && code == MPI_SUCCESS)
        preload_profile_count(call, PMPI_Wtime() - call->start);
    return code;
}
