#include "sim/native/check/search.h"

#include "models/support/lists.h"
#include "sim/native/check/part.h"

typedef struct {
    Search *search;
    const Subject *subject;
    GPtrArray *findings;
    GError *error; /* once it is set, nothing more is launched and every call seems to pass */
} Hunt;

typedef struct {
    LiveCall call;
    Ending ending;
} Failure;

static Ending run_with(Hunt *hunt, char *const *environment, const LiveCall *calls, guint n_calls,
                       int rounds)
{
    Ending ending;
    if (n_calls == 0 || hunt->error ||
        !launch_calls(&hunt->search->launcher, environment, calls, n_calls, rounds, &ending,
                      &hunt->error))
        return (Ending){FAULT_NONE, n_calls, NULL};
    return ending;
}

static Ending run(Hunt *hunt, const LiveCall *calls, guint n_calls)
{
    return run_with(hunt, hunt->subject->environment, calls, n_calls, ROUNDS_OF_SUSPECT);
}

static gboolean fails_by_default(Hunt *hunt, const LiveCall *call)
{
    return !*hunt->subject->environment ||
           run_with(hunt, (char *[]){NULL}, call, 1, ROUNDS_OF_SUSPECT).fault != FAULT_NONE;
}

/* Finds a call that fails alone, among some that have just failed together. A call that damages
 * the heap often brings down a later one. */
static gboolean isolate(Hunt *hunt, const LiveCall *calls, guint n_calls, Ending ending,
                        Failure *failure)
{
    guint last = MIN(ending.passed, n_calls - 1);
    *failure = (Failure){calls[last], n_calls == 1 ? ending : run(hunt, &calls[last], 1)};
    if (failure->ending.fault)
        return TRUE;
    const guint starts[] = {last / 2, 0}, lengths[] = {last - last / 2, last / 2};
    for (int half = 0; half < 2; half++) {
        Ending part = run(hunt, calls + starts[half], lengths[half]);
        if (part.fault && isolate(hunt, calls + starts[half], lengths[half], part, failure))
            return TRUE;
    }
    return FALSE;
}

static Failure shrink(Hunt *hunt, Failure failure)
{
    for (;;) {
        g_autoptr(GArray) simpler = calls_simpler(&failure.call, &hunt->subject->forced);
        const LiveCall *calls = (const LiveCall *)simpler->data;
        Ending ending = run(hunt, calls, simpler->len);
        Failure next;
        if (!ending.fault || !isolate(hunt, calls, simpler->len, ending, &next))
            return failure;
        failure = next;
    }
}

static void finding_free(gpointer data)
{
    LiveFinding *finding = data;
    g_array_unref(finding->ranks);
    g_array_unref(finding->patterns);
    g_free(finding);
}

/* With `covers`, the call must also be on the pattern's ranks, and no smaller. */
static gboolean matches(const LiveFinding *finding, const LiveCall *call, gboolean covers)
{
    for (guint i = 0; i < finding->patterns->len; i++) {
        const LiveCall *pattern = &g_array_index(finding->patterns, LiveCall, i);
        if (live_call_resembles(call, pattern) &&
            (!covers ||
             (call->ranks == pattern->ranks && live_call_bytes(call) >= live_call_bytes(pattern))))
            return TRUE;
    }
    return FALSE;
}

static LiveFinding *find_match(const Hunt *hunt, const LiveCall *call, gboolean by_default,
                               gboolean covers)
{
    for (guint i = 0; i < hunt->findings->len; i++) {
        LiveFinding *finding = hunt->findings->pdata[i];
        if (finding->repeats && finding->by_default == by_default && matches(finding, call, covers))
            return finding;
    }
    return NULL;
}

/* Under a tuning, a fault that the default has too must not hide one that the tuning adds. */
static gboolean is_covered(const Hunt *hunt, const LiveCall *call)
{
    return find_match(hunt, call, FALSE, TRUE) ||
           (!hunt->subject->tuned && find_match(hunt, call, TRUE, TRUE));
}

static LiveFinding *add_finding(Hunt *hunt, Failure failure, gboolean repeats, gboolean by_default)
{
    LiveFinding finding = {failure.call,
                           failure.ending,
                           repeats,
                           by_default,
                           g_array_new(FALSE, FALSE, sizeof(gint64)),
                           g_array_new(FALSE, FALSE, sizeof(LiveCall))};
    LiveFinding *kept = g_memdup2(&finding, sizeof(finding));
    g_ptr_array_add(hunt->findings, kept);
    return kept;
}

static void add_pattern(LiveFinding *finding, LiveCall pattern)
{
    g_array_append_val(finding->patterns, pattern);
    list_insert(finding->ranks, pattern.ranks);
}

static void explain(Hunt *hunt, Failure first)
{
    gboolean tuned = hunt->subject->tuned;
    gboolean shared = tuned && fails_by_default(hunt, &first.call);
    LiveFinding *finding = shared ? find_match(hunt, &first.call, TRUE, FALSE) : NULL;
    if (finding) {
        list_insert(finding->ranks, first.call.ranks);
        return;
    }
    Failure least = shrink(hunt, first);
    gboolean by_default = fails_by_default(hunt, &least.call);
    if (tuned && by_default && !shared) {
        least = first;
        by_default = FALSE;
    }
    finding = find_match(hunt, &least.call, by_default, FALSE);
    finding = finding ? finding : add_finding(hunt, least, TRUE, by_default);
    add_pattern(finding, least.call);
    /* A trait that the fault needs may do in several forms. */
    for (Trait trait = 0; trait < N_TRAITS; trait++)
        least.call.traits[trait] = least.call.traits[trait] ? first.call.traits[trait] : 0;
    add_pattern(finding, least.call);
}

/* One launch tells whether a finding holds on these ranks too, which saves shrinking it anew. */
static void carry_over(Hunt *hunt, int ranks)
{
    for (guint i = 0; i < hunt->findings->len; i++) {
        LiveFinding *finding = hunt->findings->pdata[i];
        LiveCall call = finding->call;
        call.ranks = ranks;
        if (!finding->repeats || !calls_offered(&hunt->subject->forced, &call) ||
            !run(hunt, &call, 1).fault || fails_by_default(hunt, &call) != finding->by_default)
            continue;
        for (guint j = 0, known = finding->patterns->len; j < known; j++) {
            LiveCall pattern = g_array_index(finding->patterns, LiveCall, j);
            gboolean is_original = pattern.ranks == finding->call.ranks;
            pattern.ranks = ranks;
            if (is_original)
                add_pattern(finding, pattern);
        }
    }
}

/* Moves the calls that a finding does not cover to the front, and drops the others. */
static void drop_covered(Hunt *hunt, GArray *calls)
{
    guint kept = 0;
    for (guint i = 0; i < calls->len; i++)
        if (!is_covered(hunt, &g_array_index(calls, LiveCall, i)))
            g_array_index(calls, LiveCall, kept++) = g_array_index(calls, LiveCall, i);
    hunt->search->left_out += calls->len - kept;
    g_array_set_size(calls, kept);
}

static void sweep_ranks(Hunt *hunt, int ranks)
{
    Search *search = hunt->search;
    const Subject *subject = hunt->subject;
    g_autoptr(GArray) left =
        calls_sweep(&search->limits, &subject->forced, subject->collective, ranks);
    carry_over(hunt, ranks);
    for (drop_covered(hunt, left); left->len > 0 && !hunt->error; drop_covered(hunt, left)) {
        const LiveCall *calls = (const LiveCall *)left->data;
        guint n_calls = MIN(left->len, LAUNCH_MOST_CALLS);
        Ending ending = run_with(hunt, subject->environment, calls, n_calls, ROUNDS_IN_SWEEP);
        guint done = MIN(ending.passed + 1, n_calls);
        gboolean failed = ending.fault != FAULT_NONE;
        Failure failure;
        if (failed && isolate(hunt, calls, n_calls, ending, &failure))
            explain(hunt, failure);
        else if (failed)
            add_pattern(add_finding(hunt, (Failure){calls[done - 1], ending}, FALSE,
                                    fails_by_default(hunt, &calls[done - 1])),
                        calls[done - 1]);
        search->passed += done - failed;
        search->failed += failed;
        g_array_remove_range(left, 0, done);
    }
}

GPtrArray *search_subject(Search *search, const Subject *subject, GError **error)
{
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(finding_free);
    Hunt hunt = {search, subject, findings, NULL};
    for (guint i = 0; i < search->ranks->len; i++)
        sweep_ranks(&hunt, (int)g_array_index(search->ranks, gint64, i));
    if (!hunt.error)
        return g_steal_pointer(&findings);
    g_propagate_error(error, hunt.error);
    return NULL;
}
