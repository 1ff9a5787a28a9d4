/* Checks trials with real data, each in a simulation of its own: once with eager sends, and once
 * with every send waiting for its receive. */
#include "sim/engines/smpi/jobs.h"

#include <execinfo.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>

#include "sim/case/operations.h"
#include "sim/engines/smpi/check_access.h"
#include "sim/engines/smpi/check_buffers.h"
#include "sim/engines/smpi/check_guard.h"
#include "sim/engines/smpi/check_heap.h"
#include "sim/engines/smpi/check_report.h"
#include "sim/engines/smpi/check_values.h"
#include "sim/engines/smpi/pmpi/leftovers.h"
#include "sim/findings/trial.h"
#include "sim/support/exhaustion.h"
#include "sim/worker/serve.h"

/* A barrier is run several times, each with another rank entering late. */
enum { MOST_LATE_RANKS = 8, LATE_SECONDS = 1000, AHEAD_SECONDS = 1, BLOCKED_RANKS_SHOWN = 6 };

/* What scratch holds at first, in turn: as any type of number, a very large and a very small one.
 */
static const guint8 scratch_fills[] = {0x7b, 0xfb};
enum { FILLED_STACK_BYTES = 64 << 10, MOST_RANKS_WITH_FILLED_STACK = 4 };

typedef struct {
    const Invocation *invocation;
    CheckBuffers *buffers;
    CallHandles handles; /* but for the communicator, which each rank has of its own */
} RealCall;

/* One per process, which ends with the trial. */
static struct {
    const Case *trial;
    Simulation simulation;
    RealCall calls[2];
    int n_calls;
    Findings *findings;
    int late_rank, last_round;
    guint8 fill;
    gboolean late_rank_entered, declined, over;
    double longest; /* of the calls, in simulated seconds */
    int refusals, refusing_rank, refusal_code;
} check;

static void apply_user_op(void *in, void *inout, int *count, MPI_Datatype *type G_GNUC_UNUSED)
{
    const CaseTypeInfo *info = &case_types[check.trial->type];
    for (gint64 i = 0, at = info->offset; i < *count; i++, at += info->extent)
        value_apply(check.trial->op, info->size, (guint8 *)in + at, (guint8 *)inout + at);
}

static MPI_Datatype spaced_type(CaseType type, const CaseTypeInfo *info)
{
    MPI_Datatype basic = invocation_basic_type(type), data, spaced;
    PMPI_Type_create_hindexed(1, basic == MPI_DATATYPE_NULL ? &info->size : &(int){1},
                              &(MPI_Aint){info->offset},
                              basic == MPI_DATATYPE_NULL ? MPI_BYTE : basic, &data);
    PMPI_Type_create_resized(data, 0, info->extent, &spaced);
    PMPI_Type_commit(&spaced);
    return spaced;
}

static void make_handles(const Case *trial)
{
    CallHandles handles = {.type = invocation_basic_type(trial->type),
                           .op = invocation_predefined_op(trial->op)};
    if (operation_is_users(trial))
        PMPI_Op_create(apply_user_op, trial->op != CASE_OP_NONCOMMUTATIVE, &handles.op);
    if (handles.type == MPI_DATATYPE_NULL)
        handles.type = spaced_type(trial->type, &case_types[trial->type]);
    for (RealCall *call = check.calls; call < check.calls + check.n_calls; call++) {
        OtherType other = circumstances_other_type(&call->invocation->call);
        handles.other_type = handles.type;
        if (other.group > 1) {
            MPI_Type_contiguous(other.group, handles.type, &handles.other_type);
            PMPI_Type_commit(&handles.other_type);
        } else if (other.element.extent != case_types[trial->type].extent) {
            handles.other_type = spaced_type(trial->type, &other.element);
        }
        call->handles = handles;
    }
}

/* Each call has data of its own in each round. */
static void fill_buffers(int round)
{
    for (int i = 0; i < check.n_calls; i++)
        check_buffers_fill(check.calls[i].buffers, round * check.n_calls + i);
}

static void verify_buffers(Findings *findings)
{
    for (int i = 0; i < check.n_calls; i++)
        check_buffers_verify(check.calls[i].buffers, findings);
}

/* Some ten times what a quadratic algorithm takes. */
static int cpu_seconds_for(const Case *trial)
{
    double ranks = trial->ranks;
    double rounds = trial->collective == COLL_BARRIER ? MOST_LATE_RANKS : 1;
    return (int)MIN(10 + 2e-3 * rounds * ranks * ranks + 1e-5 * trial_payload_bytes(trial), 1e8);
}

static void begin_round(int round, int rounds_per_mode)
{
    const Case *call = check.trial;
    if (round == 0) {
        make_handles(call);
        check_guard_start(cpu_seconds_for(check.trial));
    }
    check.simulation.synchronous = round >= rounds_per_mode;
    check.late_rank =
        (int)((gint64)(round % rounds_per_mode) * (call->ranks - 1) / MAX(rounds_per_mode - 1, 1));
    check.late_rank_entered = FALSE;
    check.last_round = round;
    check.fill = scratch_fills[round % 2];
    check_heap_begin_round(call->ranks, check.fill);
    fill_buffers(round);
}

G_GNUC_NO_INLINE static void fill_stack(void)
{
    guint8 below[FILLED_STACK_BYTES];
    memset(below, check.fill, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory");
}

/* Ends the trial if the running rank's refusal, without a word to the others, declines it. */
static void accept_lone_decline(const RealCall *call)
{
    if (circumstances_allow_lone_decline(check.trial, call < check.calls + check.n_calls - 1) &&
        !check_access_has_communicated()) {
        check.declined = TRUE;
        check_stop();
    }
}

static gboolean make_call(const RealCall *call, int rank, MPI_Comm comm)
{
    void *buffers[N_BUFFERS];
    check_buffers_of_rank(call->buffers, rank, buffers);
    CallHandles handles = call->handles;
    handles.comm = comm;
    double start = simgrid_get_clock();
    if (check.trial->loaded && check.trial->ranks <= MOST_RANKS_WITH_FILLED_STACK)
        fill_stack();
    check_access_enter(__builtin_frame_address(0), check_buffers_read_only(call->buffers, rank));
    int code = invocation_run_with(call->invocation, rank, buffers, &handles);
    check_access_leave();
    check.longest = MAX(check.longest, simgrid_get_clock() - start);
    if (code == MPI_SUCCESS)
        return TRUE;
    accept_lone_decline(call);
    if (check.refusals++ == 0) {
        check.refusing_rank = rank;
        check.refusal_code = code;
    }
    return FALSE;
}

/* Before two calls one rank is late, so that the others run ahead into the second. */
static void call_algorithm(int rank, MPI_Comm comm)
{
    const Case *trial = check.trial;
    if (check.n_calls > 1) {
        if (rank == (trial->root + trial->ranks - 1) % trial->ranks)
            sg_actor_sleep_for(AHEAD_SECONDS);
        make_call(&check.calls[0], rank, comm);
    }
    gboolean is_barrier = trial->collective == COLL_BARRIER;
    if (is_barrier && rank == check.late_rank) {
        sg_actor_sleep_for(LATE_SECONDS);
        check.late_rank_entered = TRUE;
    }
    if (make_call(&check.calls[check.n_calls - 1], rank, comm) && is_barrier &&
        !check.late_rank_entered)
        FINDINGS_ADD(check.findings, FAULT_EARLY_EXIT,
                     "rank %d left the barrier before rank %d had entered it", rank,
                     check.late_rank);
}

static void look_for_leftovers(void)
{
    g_autofree char *leftover = leftovers_describe(&check.simulation);
    if (leftover && !check.simulation.failure)
        FINDINGS_ADD(check.findings, FAULT_LEAK, "%s", leftover);
}

static void end_round(void)
{
    const Case *call = check.trial;
    look_for_leftovers();
    /* Any message would have taken time. */
    check.declined = call->loaded && check.refusals == call->ranks && check.longest == 0 &&
                     !check.simulation.failure;
    if (check.refusals == 0 && !check.simulation.failure) {
        check_heap_find_leaks();
        verify_buffers(check.findings);
    }
    check.over =
        check.refusals > 0 || check.simulation.failure || findings_trial_failed(check.findings);
}

/* The last round once more, with `fill` in the scratch. On rank 0, what is then wrong, or NULL. */
static char *repeat_round(int rank, MPI_Comm comm, guint8 fill)
{
    if (rank == 0) {
        check.fill = fill;
        check_heap_begin_round(check.trial->ranks, fill);
        fill_buffers(check.last_round);
    }
    simulation_gather();
    call_algorithm(rank, comm);
    simulation_gather();
    g_auto(Findings) findings = {0};
    if (rank == 0)
        verify_buffers(&findings);
    return g_steal_pointer(&findings.first[FAULT_WRONG_RESULT].message);
}

static void explain_wrong_result(int rank, MPI_Comm comm)
{
    g_autofree char *other = repeat_round(rank, comm, scratch_fills[(check.last_round + 1) % 2]);
    g_autofree char *same = repeat_round(rank, comm, scratch_fills[check.last_round % 2]);
    const char *wrong = check.findings->first[FAULT_WRONG_RESULT].message;
    if (g_strcmp0(same, wrong) == 0 && g_strcmp0(other, wrong) != 0)
        FINDINGS_ADD(check.findings, FAULT_UNINITIALIZED,
                     "the result depends on what scratch held before it was written: %s", wrong);
}

static void run_rank(int rank, void *data G_GNUC_UNUSED)
{
    const Case *call = check.trial;
    MPI_Comm comm = MPI_COMM_WORLD;
    if (check.simulation.is_backwards) {
        rank = call->ranks - 1 - rank;
        MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &comm);
    }
    int rounds_per_mode = call->collective == COLL_BARRIER ? MIN(call->ranks, MOST_LATE_RANKS) : 1;
    for (int round = 0; round < 2 * rounds_per_mode && !check.over; round++) {
        if (rank == 0)
            begin_round(round, rounds_per_mode);
        simulation_gather();
        call_algorithm(rank, comm);
        simulation_gather();
        if (rank == 0)
            end_round();
        simulation_gather();
    }
    if ((check.findings->current & ALL_FAULTS) == 1U << FAULT_WRONG_RESULT)
        explain_wrong_result(rank, comm);
}

static void report_deadlock(void)
{
    g_autoptr(GString) text = g_string_new("deadlock");
    for (int rank = 0, shown = 0; rank < check.simulation.ranks; rank++) {
        const SimulatedRank *each = &check.simulation.of_rank[rank];
        if (!each->last_call || shown++ >= BLOCKED_RANKS_SHOWN)
            continue;
        g_string_append_printf(text, "%s rank %d waits in %s", shown == 1 ? ":" : ";", rank,
                               each->last_call);
        if (each->last_peer >= 0)
            g_string_append_printf(text, " for rank %d", each->last_peer);
        const char *origin =
            each->active.tail ? check_access_origin(each->active.tail->data) : NULL;
        if (origin)
            g_string_append_printf(text, ", with a request from %s", origin);
    }
    FINDINGS_ADD(check.findings, FAULT_DEADLOCK, "%s%s", text->str,
                 check.simulation.synchronous ? ". " HIDDEN_BY_BUFFERING : "");
}

/* After check_stop(). */
static void conclude_stopped(void)
{
    Findings *findings = check.findings;
    if (findings->refuses && circumstances_allow_giving_up(check.trial) &&
        !check_access_has_communicated())
        check.declined = TRUE;
    if (check.declined) {
        g_clear_pointer(&findings->first[FAULT_CRASH].message, g_free);
        findings->current &= ~(1U << FAULT_CRASH);
    }
}

static void end_trial(void)
{
    /* The parts that watch messages know only the world. */
    for (FindingKind kind = 0; check.simulation.is_backwards && kind < N_FAULTS; kind++)
        if (check.findings->first[kind].message && kind < FAULT_EARLY_EXIT)
            findings_describe(check.findings, kind,
                              "%s. Ranks that are named with a line or a call are those of "
                              "MPI_COMM_WORLD, which the communicator numbers backwards",
                              check.findings->first[kind].message);
    findings_end_trial(check.findings, check.declined);
}

static void add_call(const Invocation *invocation)
{
    check.calls[check.n_calls++] =
        (RealCall){.invocation = invocation, .buffers = check_buffers_new(invocation)};
}

static gboolean check_trial(const Setup *setup, gconstpointer trial, gpointer findings,
                            GError **error)
{
    check.trial = trial;
    check.findings = findings;
    check_access_start(trial);
    const Invocation *invocation = invocation_new(setup, check.trial, error);
    if (!invocation)
        return FALSE;
    if (invocation->earlier)
        add_call(invocation->earlier);
    add_call(invocation);
    Simulation *simulation = &check.simulation;
    *simulation =
        (Simulation){.ranks = check.trial->ranks,
                     .mapping = check.trial->mapping,
                     .is_backwards = check.trial->circumstances[CIRCUMSTANCE_COMM] == COMM_OTHER,
                     .rank_main = run_rank};
    static sigjmp_buf way_out;
    check_report_begin(findings, check.trial->loaded, &way_out);
    if (sigsetjmp(way_out, FALSE)) {
        conclude_stopped();
        end_trial();
        return TRUE;
    }
    simulation_run(simulation, setup);

    if (simulation->error_class != MPI_SUCCESS)
        FINDINGS_ADD(check.findings,
                     simulation->error_class == MPI_ERR_TRUNCATE ? FAULT_TRUNCATION
                                                                 : FAULT_BAD_ARGUMENT,
                     "%s", simulation->failure);
    else if (simulation->failure)
        report_deadlock();
    if (simulation->error_class == MPI_SUCCESS && check.refusals > 0 && !check.declined)
        FINDINGS_ADD(check.findings, FAULT_WRONG_RESULT, RETURNED_ERROR_FORMAT, check.refusing_rank,
                     check.refusal_code);
    check.findings->refuses |= check.refusals > 0;
    end_trial();
    return TRUE;
}

gboolean smpi_check_job(const Setup *setup, gconstpointer request, gpointer reply, GError **error)
{
    const GArray *trials = trial_unpack(request);
    void *frame;
    backtrace(&frame, 1); /* loads a library, once for all trials */
    Findings *all = reply;
    for (guint i = 0; i < trials->len && !findings_stopped(all); i++) {
        const char *last_words = check_guard_prepare();
        g_auto(Findings) findings = {.head.codec = &check_job.reply};
        if (!worker_isolate(check_trial, setup, &g_array_index(trials, Case, i), &findings, error))
            return FALSE;
        char **died = &findings.head.died;
        if (findings.head.killed) {
            all->head = (ReplyHead){all->head.codec, g_steal_pointer(died), .killed = TRUE};
            return TRUE;
        }
        if (*last_words && !(*died && exhaustion_is_described(*died))) {
            findings_clear(&findings);
            FindingKind kind =
                check_guard_ending() == ENDED_UNSUPPORTED ? FINDING_UNDECIDED : FAULT_CRASH;
            FINDINGS_ADD(&findings, kind, "%s", last_words);
            findings.halted = check_guard_ending() == ENDED_ENDLESS;
            findings.refuses = check_guard_ending() == ENDED_GIVING_UP;
            findings_end_trial(&findings, FALSE);
        }
        findings_accept_death(&findings);
        findings_merge(all, &findings, i);
    }
    return TRUE;
}
