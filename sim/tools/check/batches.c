#include "sim/tools/check/batches.h"

#include "models/support/error.h"
#include "sim/support/exhaustion.h"
#include "sim/support/interrupt.h"

/* In messages of a quadratic algorithm: enough that a request's own cost vanishes, and little
 * enough that the workers finish together. */
enum { SYMBOLIC_BATCH = 1 << 19, SMPI_BATCH = 1 << 13, TRIAL_OVERHEAD = 200 };

/* Bytes for each rank, and for real data how many copies of it scratch and messages may make. */
enum { SYMBOLIC_RANK_BYTES = 8 << 10, SMPI_RANK_BYTES = 64 << 10, PAYLOAD_COPIES = 3 };
#define SMPI_MOST_PAYLOAD (2.0 * (1 << 30))

typedef struct {
    TrialList *list;
    guint start, length;
} TrialBatch;

TrialList trial_list_new(void)
{
    return (TrialList){.trials = g_array_new(FALSE, FALSE, sizeof(Case))};
}

void trial_list_clear(TrialList *list)
{
    g_clear_pointer(&list->trials, g_array_unref);
    findings_clear(&list->findings);
}

static gboolean has_real_data(const Pool *pool)
{
    return pool_setup(pool)->engine == ENGINE_SMPI;
}

gboolean batches_check_size(const Pool *pool, const Case *trial, GError **error)
{
    if (has_real_data(pool) && trial_payload_bytes(trial) > SMPI_MOST_PAYLOAD)
        return fail_input(error,
                          "%" G_GINT64_FORMAT " elements on %d ranks are more than the 2 GiB of "
                          "real data that --engine smpi holds; --engine symbolic needs none",
                          trial->count, trial->ranks);
    return TRUE;
}

static CheckRequest request_for(const Pool *pool, const TrialBatch *batch)
{
    const Case *trials = &g_array_index(batch->list->trials, Case, batch->start);
    double memory = 0;
    for (const Case *trial = trials; trial < trials + batch->length; trial++) {
        double ranks = trial->ranks;
        memory = MAX(memory, has_real_data(pool) ? ranks * SMPI_RANK_BYTES +
                                                       PAYLOAD_COPIES * trial_payload_bytes(trial)
                                                 : ranks * SYMBOLIC_RANK_BYTES);
    }
    CheckRequest request = trial_pack(trials, batch->length);
    request.head.memory = (gint64)memory;
    return request;
}

static gboolean cut_into_batches(const Pool *pool, TrialList *list, GArray *batches, GError **error)
{
    double weight = 0, most = has_real_data(pool) ? SMPI_BATCH : SYMBOLIC_BATCH;
    TrialBatch batch = {.list = list};
    for (guint i = 0; i < list->trials->len; i++) {
        const Case *trial = &g_array_index(list->trials, Case, i);
        if (!pool_check_ranks(pool, trial->ranks, trial->mapping, error))
            return FALSE;
        weight += TRIAL_OVERHEAD + (double)trial->ranks * trial->ranks;
        batch.length++;
        if (weight >= most || i + 1 == list->trials->len) {
            g_array_append_val(batches, batch);
            batch = (TrialBatch){list, i + 1, 0};
            weight = 0;
        }
    }
    return TRUE;
}

/* When a worker dies, the trial to blame is found by halving. */
static gboolean take_reply(Pool *pool, const TrialBatch *batch, Findings *reply, GError **error)
{
    Findings *total = &batch->list->findings;
    const char *died = reply->head.died;
    if (died && reply->head.killed)
        return fail_simulation(error, "a check on %d ranks could not finish: %s",
                               g_array_index(batch->list->trials, Case, batch->start).ranks, died);
    if (!died || batch->length == 1) {
        findings_accept_death(reply);
        findings_merge(total, reply, batch->start);
        return TRUE;
    }
    guint half = batch->length / 2;
    const TrialBatch halves[] = {{batch->list, batch->start, half},
                                 {batch->list, batch->start + half, batch->length - half}};
    for (int i = 0; i < 2 && !findings_stopped(total); i++) {
        g_auto(CheckRequest) request = request_for(pool, &halves[i]);
        g_auto(Findings) answer = {0};
        if (!pool_ask(pool, &check_job, &request, &answer, error) ||
            !take_reply(pool, &halves[i], &answer, error))
            return FALSE;
    }
    if (!findings_stopped(total) && !exhaustion_is_described(died) && !interrupt_is_pending()) {
        /* It took the trials together: an earlier one did the damage. */
        total->first[FAULT_CRASH] = (Finding){g_strdup(died), batch->start + batch->length - 1};
        total->failed++;
    }
    return TRUE;
}

gboolean batches_run(Pool *pool, TrialList *lists, guint n_lists, const char *activity,
                     GError **error)
{
    g_autoptr(GArray) batches = g_array_new(FALSE, FALSE, sizeof(TrialBatch));
    for (guint i = 0; i < n_lists; i++)
        if (!cut_into_batches(pool, &lists[i], batches, error))
            return FALSE;
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(CheckRequest));
    g_array_set_clear_func(requests, check_request_clear);
    for (guint i = 0; i < batches->len; i++) {
        CheckRequest request = request_for(pool, &g_array_index(batches, TrialBatch, i));
        g_array_append_val(requests, request);
    }
    g_autoptr(GArray) replies =
        pool_run(pool, &check_job, requests->data, requests->len, activity, error);
    for (guint i = 0; replies && i < replies->len; i++)
        if (!take_reply(pool, &g_array_index(batches, TrialBatch, i),
                        &g_array_index(replies, Findings, i), error))
            return FALSE;
    return replies != NULL;
}
