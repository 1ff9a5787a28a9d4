#include "sim/engines/symbolic/job.h"

#include <string.h>

#include "sim/engines/symbolic/memory.h"
#include "sim/engines/symbolic/run.h"
#include "sim/engines/symbolic/watch.h"
#include "sim/findings/mix.h"
#include "sim/findings/trial.h"
#include "sim/worker/serve.h"

/* Further orders for code whose outcome depends on which message is first. */
enum { ORDERS_WHEN_SMALL = 6, SMALL_RANKS = 33, MOST_RANKS_REORDERED = 1 << 17 };
enum { MOST_RANKS_AHEAD = 512, FEW_RANKS = 4 };

/* Messages a rank may handle for each doubling of the ranks, with a margin for wide trees. */
enum { MESSAGES_PER_DOUBLING = 8 };

static void add_to_message(Findings *findings, FindingKind kind, const char *text)
{
    findings_describe(findings, kind, "%s. %s", findings->first[kind].message, text);
}

static RunSummary run_and_explain(const Invocation *invocation, Schedule schedule,
                                  Findings *findings)
{
    unsigned known = 0;
    for (FindingKind kind = 0; kind < N_FAULTS; kind++)
        known |= (findings->first[kind].message != NULL) << kind;
    RunSummary summary = symbolic_run(invocation, schedule, NULL, findings);
    unsigned of_results = 1U << FAULT_WRONG_RESULT | 1U << FAULT_UNINITIALIZED;
    if (summary.is_wrong && (findings->current & ~known & of_results))
        symbolic_run(invocation, schedule, &summary.wrong, findings);
    for (FindingKind kind = 0; kind < N_FAULTS; kind++)
        if (schedule.order != ORDER_NATURAL && (findings->current & ~known) >> kind & 1)
            add_to_message(findings, kind, "It depends on the order in which messages arrive");
    return summary;
}

static void check_claimed_cost(const Invocation *invocation, guint busiest, Findings *findings)
{
    const CollChoice *choice = invocation->choice;
    int ranks = invocation->call.ranks;
    if (choice && choice->algorithm->logarithmic && !strchr(invocation->call.algorithm, ':') &&
        invocation->call.count <= 1 && circumstances_are_plain(&invocation->call) &&
        busiest > MESSAGES_PER_DOUBLING * g_bit_storage(ranks))
        FINDINGS_ADD(findings, WARNING_NOT_LOGARITHMIC,
                     "it is declared logarithmic, but one of %d ranks handles %u messages", ranks,
                     busiest);
}

static void try_schedule(const Invocation *invocation, Schedule schedule, Findings *findings)
{
    if (!findings_trial_failed(findings))
        run_and_explain(invocation, schedule, findings);
}

/* A built-in chooses only which of its own requests to serve first. On more than a few ranks, each
 * of its many cases takes one of the orders. */
static void try_other_orders(const Invocation *invocation, Findings *findings)
{
    const Case *call = &invocation->call;
    gboolean is_small = call->ranks <= SMALL_RANKS && call->message_budget == 0;
    int first = invocation->earlier && call->ranks <= MOST_RANKS_AHEAD ? ORDER_HIGHEST_AHEAD : 0;
    int end = is_small ? ORDERS_WHEN_SMALL : call->ranks <= MOST_RANKS_REORDERED ? 2 : 0;
    if (!call->loaded && call->ranks > FEW_RANKS && end > 0) {
        guint64 draw = mix_pair(mix_pair(call->ranks, call->count), g_str_hash(call->algorithm));
        int order = first + (int)(draw / 2 % (guint)(end - first));
        try_schedule(invocation, (Schedule){draw % 2 || order == ORDER_NATURAL, .order = order},
                     findings);
        return;
    }
    for (int order = first; order < end; order++)
        for (int eager = order == ORDER_NATURAL; eager < 2; eager++)
            try_schedule(invocation, (Schedule){eager, .order = order}, findings);
    if (call->loaded && call->ranks == 2 && call->count <= 1)
        try_schedule(invocation, (Schedule){.order = ORDER_REVERSED, .is_slow = TRUE}, findings);
}

/* Without choices, matching is the same under every schedule, and a run in which no send is
 * buffered shows all that the others could. */
gboolean symbolic_check_trial(const Invocation *invocation, Findings *findings)
{
    gboolean first_deadlock = !findings->first[FAULT_DEADLOCK].message;
    RunSummary strict = run_and_explain(invocation, (Schedule){.eager = FALSE}, findings);
    check_claimed_cost(invocation, strict.busiest, findings);
    if (strict.end == RUN_DEADLOCK) {
        RunSummary eager = run_and_explain(invocation, (Schedule){.eager = TRUE}, findings);
        if (first_deadlock && eager.end == RUN_FINISHED)
            add_to_message(findings, FAULT_DEADLOCK, HIDDEN_BY_BUFFERING);
    }

    if (strict.made_choice && strict.end == RUN_FINISHED && !strict.declined)
        try_other_orders(invocation, findings);
    return strict.declined;
}

static gboolean check_batch(const Setup *setup, gconstpointer request, gpointer findings,
                            GError **error)
{
    const GArray *trials = trial_unpack(request);
    for (guint i = 0; i < trials->len; i++) {
        const Case *trial = &g_array_index(trials, Case, i);
        g_autoptr(Invocation) invocation = invocation_new(setup, trial, error);
        if (!invocation)
            return FALSE;
        if (!findings_end_trial(findings, symbolic_check_trial(invocation, findings)))
            break;
    }
    region_reset();
    return TRUE;
}

gboolean symbolic_check_job(const Setup *setup, gconstpointer request, gpointer reply,
                            GError **error)
{
    memory_prepare();
    if (setup->module)
        watch_start();
    /* A user's code may damage the process or keep state, and no other batch should feel that. */
    return setup->module ? worker_isolate(check_batch, setup, request, reply, error)
                         : check_batch(setup, request, reply, error);
}
