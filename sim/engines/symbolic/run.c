#include "sim/engines/symbolic/run.h"

#include <signal.h>

#include "sim/case/operations.h"
#include "sim/engines/symbolic/budget.h"
#include "sim/engines/symbolic/leaks.h"
#include "sim/engines/symbolic/local.h"
#include "sim/engines/symbolic/provenance.h"
#include "sim/engines/symbolic/reduction.h"
#include "sim/engines/symbolic/statuses.h"
#include "sim/engines/symbolic/transfer.h"
#include "sim/engines/symbolic/verify.h"
#include "sim/engines/symbolic/watch.h"
#include "sim/findings/site.h"

enum { PATIENCE_SECONDS = 3, BLOCKED_RANKS_SHOWN = 3 };

static struct {
    RunSummary summary;
    int refusals, refusing_rank, refusal_code;
} run;

static void check_barrier(int rank, int barrier)
{
    int missing = 0, first = causal_past_first_missing(rank, barrier, &missing);
    if (missing > 0)
        CHECKER_FIND(FAULT_EARLY_EXIT,
                     "left the barrier without having heard, directly or not, from rank %d%s",
                     first, missing > 1 ? region_printf(" and %d more", missing - 1) : "");
}

static gboolean make_call(const CheckedCall *call, int rank, int number)
{
    void *buffers[N_BUFFERS];
    gboolean is_barrier = checker.call->collective == COLL_BARRIER;
    guint messages = transfer_messages(rank);
    if (is_barrier)
        causal_past_enter(rank, number);
    verify_give_buffers(call, rank, buffers);
    statuses_enter(__builtin_frame_address(0));
    int code = invocation_run_with(call->invocation, rank, buffers, &call->handles);
    if (code != MPI_SUCCESS &&
        circumstances_allow_lone_decline(checker.call, call == &checker.earlier) &&
        transfer_messages(rank) == messages) {
        run.summary.declined = TRUE;
        runtime_stop(RUN_STOPPED, "declined");
    }
    if (code != MPI_SUCCESS && run.refusals++ == 0) {
        run.refusing_rank = rank;
        run.refusal_code = code;
    }
    transfer_check_freed_sends(rank);
    if (is_barrier && code == MPI_SUCCESS)
        check_barrier(rank, number);
    return code == MPI_SUCCESS;
}

static void run_rank(int rank)
{
    watch_set_stack_top(__builtin_frame_address(0));
    checker.last.handles.comm = checker.earlier.handles.comm = runtime_call_comm();
    schedule_enter(rank);
    if (checker.earlier.invocation) {
        if (make_call(&checker.earlier, rank, 0) && !run.summary.is_wrong)
            run.summary.is_wrong = !verify_rank(&checker.earlier, rank, &run.summary.wrong);
        verify_take_buffers();
    }
    make_call(&checker.last, rank, checker.earlier.invocation != NULL);
}

static void note_choice(void)
{
    run.summary.made_choice = TRUE;
}

static void *allocate_payload(size_t bytes)
{
    return local_allocate(bytes, checker.call->loaded ? ALLOCATE_PLAIN : ALLOCATE_UNBACKED,
                          runtime_call_site());
}

static void deallocate(void *block)
{
    local_free(block, runtime_call_site());
}

static void *allocate(size_t bytes, gboolean zeroed)
{
    return local_allocate(bytes, zeroed ? ALLOCATE_ZEROED : ALLOCATE_PLAIN, runtime_call_site());
}

static void *reallocate(void *block, size_t bytes)
{
    return local_reallocate(block, bytes, runtime_call_site());
}

static void copy(void *to, const void *from, size_t bytes, gboolean may_overlap)
{
    local_copy(to, from, bytes, may_overlap, runtime_call_site());
}

static const char *place_of(const RunOutcome *outcome)
{
    return region_keep(site_mark(outcome->frames, outcome->n_frames));
}

static const char *describe_deadlock(const RunOutcome *outcome)
{
    const char *text = outcome->message, *previous = "";
    for (int rank = 0, shown = 0; rank < checker.call->ranks && shown < BLOCKED_RANKS_SHOWN;
         rank++) {
        if (runtime_rank_returned(rank))
            continue;
        void *frames[RUN_MAX_FRAMES];
        const char *place = region_keep(site_mark(frames, runtime_backtrace(rank, frames)));
        text = region_printf(shown++ ? "%s, rank %d %s" : "%s. Rank %d is %s", text, rank,
                             g_str_equal(place, previous) ? "too" : region_printf("at %s", place));
        previous = place;
    }
    return text;
}

static void conclude_finished(void)
{
    run.summary.busiest = transfer_busiest();
    run.summary.declined =
        checker.call->loaded && run.refusals == checker.call->ranks && run.summary.busiest == 0;
    if (run.summary.declined)
        return;
    transfer_check_leftovers();
    leaks_check();
    if (run.refusals == 0 && !run.summary.is_wrong)
        run.summary.is_wrong = !verify_results(&run.summary.wrong);
}

/* An unbacked address faults without saying which it was. Above the module's frames a signal leaves
 * one frame of libc; a second means that the fault was in a library that the module called. */
static gboolean library_touched_payload(const RunOutcome *outcome)
{
    int first = 0;
    while (first < outcome->n_frames && !site_in_module(outcome->frames[first]))
        first++;
    return outcome->signal == SIGSEGV && !outcome->address && first >= 2 &&
           first < outcome->n_frames && site_in_library(outcome->frames[first - 1]) &&
           site_in_library(outcome->frames[first - 2]);
}

static gboolean gave_up(const RunOutcome *outcome)
{
    return outcome->end == RUN_CRASH && (outcome->signal == 0 || outcome->signal == SIGABRT);
}

/* Whether the run ended early for a reason that is no fault of the code. */
static gboolean excuse(const RunOutcome *outcome)
{
    gboolean is_undecided = outcome->end == RUN_UNSUPPORTED || library_touched_payload(outcome);
    if (is_undecided && budget_is_beyond_real_data())
        return checker.findings->over_budget = TRUE;
    if (gave_up(outcome) && circumstances_allow_giving_up(checker.call) && outcome->rank >= 0 &&
        transfer_messages(outcome->rank) == 0)
        return run.summary.declined = TRUE;
    if ((outcome->end != RUN_BAD_ARGUMENT && outcome->end != RUN_TRUNCATION) ||
        !budget_met_int_limit())
        return FALSE;
    FINDINGS_ADD(checker.findings, WARNING_INT_COUNT,
                 "%s, at %s. The data is more than a count of MPI can hold; where --count asks "
                 "for so much, that is a fault",
                 outcome->message, place_of(outcome));
    return run.summary.declined = TRUE;
}

static void conclude(const RunOutcome *outcome)
{
    static const FindingKind kinds[] = {
        [RUN_BAD_ARGUMENT] = FAULT_BAD_ARGUMENT, [RUN_TRUNCATION] = FAULT_TRUNCATION,
        [RUN_UNSUPPORTED] = FINDING_UNDECIDED,   [RUN_CRASH] = FAULT_CRASH,
        [RUN_STACK_OVERFLOW] = FAULT_CRASH,      [RUN_ENDLESS] = FAULT_CRASH,
        [RUN_TOO_LARGE] = FAULT_CRASH,           [RUN_LEFTOVER] = FAULT_LEAK,
    };
    Findings *findings = checker.findings;
    run.summary.end = outcome->end;
    if (excuse(outcome))
        return;
    findings->halted |= outcome->end == RUN_ENDLESS || outcome->end == RUN_TOO_LARGE;
    findings->refuses |= run.refusals > 0 || gave_up(outcome);
    if (outcome->end == RUN_FINISHED)
        conclude_finished();
    else if (outcome->end == RUN_DEADLOCK)
        FINDINGS_ADD(findings, FAULT_DEADLOCK, "%s", describe_deadlock(outcome));
    else if (library_touched_payload(outcome))
        FINDINGS_ADD(findings, FINDING_UNDECIDED,
                     "rank %d at %s hands the payload to a library function", outcome->rank,
                     place_of(outcome));
    else if (outcome->end != RUN_STOPPED)
        FINDINGS_ADD(findings, kinds[outcome->end], "%s, at %s", outcome->message,
                     place_of(outcome));
    gboolean ran_out = outcome->end == RUN_FINISHED || outcome->end == RUN_DEADLOCK;
    if (run.refusals > 0 && !run.summary.declined && ran_out)
        FINDINGS_ADD(findings, FAULT_WRONG_RESULT, RETURNED_ERROR_FORMAT, run.refusing_rank,
                     run.refusal_code);
    statuses_conclude();
}

/* Far more than sending every byte to every rank on its own would take. */
static guint64 most_requests(const Case *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    double ranks = call->ranks;
    double blocks = info->send_per_rank || info->recv_per_rank ? ranks : 1;
    double bytes = blocks * (double)case_bytes(call);
    return (guint64)MIN(1e6 + 64 * ranks * (ranks + bytes), 1e18);
}

static MPI_Datatype spaced_type(CaseType type, const CaseTypeInfo *info)
{
    MPI_Datatype basic = invocation_basic_type(type);
    return datatype_spaced(info->name, basic ? basic : MPI_INT, info->size, info->extent,
                           info->offset);
}

static CheckedCall checked_call(const Invocation *invocation, gint64 first_position)
{
    CallHandles handles = {checker.type, checker.type, checker.op, MPI_COMM_NULL};
    int layouts = invocation->call.circumstances[CIRCUMSTANCE_LAYOUTS];
    OtherType other = circumstances_other_type(&invocation->call);
    if (other.group > 1) {
        MPI_Type_contiguous(other.group, checker.type, &handles.other_type);
        MPI_Type_commit(&handles.other_type);
    } else if (layouts != LAYOUTS_SAME) {
        handles.other_type = spaced_type(invocation->call.type, &other.element);
    }
    return (CheckedCall){invocation, handles, first_position};
}

static void begin_checker(const Invocation *invocation, const ResultByte *watched,
                          Findings *findings)
{
    static const struct CollsimOp user_ops[CASE_N_OPS] = {
        [CASE_OP_SUM] = {"the sum", TRUE, NULL},
        [CASE_OP_NONCOMMUTATIVE] = {"the non-commutative operation", FALSE, NULL},
        [CASE_OP_COMMUTATIVE] = {"the user's operation", TRUE, NULL}};
    const Case *call = &invocation->call;
    MPI_Datatype basic = invocation_basic_type(call->type);
    checker = (Checker){.call = call,
                        .invocation = invocation,
                        .type = basic ? basic : spaced_type(call->type, &case_types[call->type]),
                        .op = operation_is_users(call) ? &user_ops[call->op]
                                                       : invocation_predefined_op(call->op),
                        .findings = findings,
                        .watched = watched};
    checker.last = checked_call(invocation, 0);
    if (invocation->earlier)
        checker.earlier = checked_call(invocation->earlier, EARLIER_POSITIONS);
    region_reset();
    budget_begin();
    memory_begin(call->ranks);
    provenance_begin(call->ranks, checker.op->commutative, operation_is_idempotent(call->op),
                     watched != NULL);
    symbolic_payload_begin();
    reduction_begin();
    transfer_begin();
    leaks_begin();
    if (call->collective == COLL_BARRIER)
        causal_past_begin(call->ranks);
}

RunSummary symbolic_run(const Invocation *invocation, Schedule schedule, const ResultByte *watched,
                        Findings *findings)
{
    begin_checker(invocation, watched, findings);
    schedule_begin(schedule);
    run.summary = (RunSummary){0};
    run.refusals = 0;
    const Observer observer = {
        .request_size = sizeof(Transfer),
        .max_requests = most_requests(checker.call),
        .patience = PATIENCE_SECONDS,
        .node_of = invocation->node_map ? invocation->node_map->node_of : NULL,
        .in_larger_world = checker.call->circumstances[CIRCUMSTANCE_COMM] == COMM_OTHER,
        .run_rank = run_rank,
        .post = transfer_post,
        .match = transfer_match,
        .retire = transfer_retire,
        .detach = transfer_detach,
        .before_choice = note_choice,
        .prolongs_polling = schedule.is_slow ? schedule_prolongs_polling : NULL,
        .bookkeep = local_bookkeep,
        .before_statuses = statuses_begin() ? statuses_prepare : NULL,
        .account = leaks_account,
        .reduce = reduction_apply,
        .allocate_payload = allocate_payload,
        .free_payload = deallocate,
        .allocate = allocate,
        .reallocate = reallocate,
        .deallocate = deallocate,
        .copy = copy,
        .advance = schedule_advance,
        .conclude = conclude};
    static RunOutcome outcome;
    checker.outcome = &outcome;
    runtime_run(&observer, checker.call->ranks, &outcome);
    return run.summary;
}
