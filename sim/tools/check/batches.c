#include "sim/tools/check/batches.h"

#include "models/support/error.h"
#include "sim/support/exhaustion.h"
#include "sim/support/interrupt.h"

/* In messages of a quadratic algorithm: enough that a request's own cost vanishes, and little
 * enough that the workers finish together. */
enum { SYMBOLIC_BATCH = 1 << 19, SMPI_BATCH = 1 << 13, TRIAL_OVERHEAD = 200 };
enum { LEAST_BATCH = 1 << 15, BATCHES_OF_LIST = 8 };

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

Counterexample trial_list_example(const TrialList *list, FindingKind kind)
{
    const Finding *found = &list->findings.first[kind];
    if (!found->message)
        return (Counterexample){0};
    return (Counterexample){g_strdup(found->message),
                            g_array_index(list->trials, Case, found->trial), found->engine};
}

TrialPart trial_part_new(TrialList *whole)
{
    TrialPart part = {trial_list_new(), whole, g_array_new(FALSE, FALSE, sizeof(guint))};
    part.list.is_sample = whole->is_sample;
    return part;
}

void trial_part_clear(TrialPart *part)
{
    trial_list_clear(&part->list);
    g_array_unref(part->indices);
}

void trial_part_add(TrialPart *part, guint index)
{
    g_array_append_val(part->list.trials, g_array_index(part->whole->trials, Case, index));
    g_array_append_val(part->indices, index);
}

void trial_part_return(const TrialPart *part)
{
    findings_merge_at(&part->whole->findings, &part->list.findings, (guint *)part->indices->data);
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

static double weight_of(const Case *trial)
{
    return TRIAL_OVERHEAD + (double)trial->ranks * trial->ranks;
}

/* The cuts do not depend on the number of workers, so neither does any result. */
static gboolean cut_into_batches(const Pool *pool, TrialList *list, GArray *batches, GError **error)
{
    double total = 0, weight = 0;
    for (guint i = 0; i < list->trials->len; i++)
        total += weight_of(&g_array_index(list->trials, Case, i));
    double most = has_real_data(pool) ? SMPI_BATCH
                                      : CLAMP(total / BATCHES_OF_LIST, LEAST_BATCH, SYMBOLIC_BATCH);
    TrialBatch batch = {.list = list};
    for (guint i = 0; i < list->trials->len; i++) {
        const Case *trial = &g_array_index(list->trials, Case, i);
        if (!pool_check_ranks(pool, trial->ranks, trial->mapping, error))
            return FALSE;
        weight += weight_of(trial);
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
        findings_accept_death(reply);
        findings_merge(total, reply, batch->start + batch->length - 1);
    }
    return TRUE;
}

gboolean batches_run(Pool *pool, TrialList *list, const char *activity, GError **error)
{
    g_autoptr(GArray) batches = g_array_new(FALSE, FALSE, sizeof(TrialBatch));
    if (!cut_into_batches(pool, list, batches, error))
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
    for (guint i = 0; list->findings.records && i < list->findings.records->len; i++)
        g_array_index(list->findings.records, TrialRecord, i).engine = pool_setup(pool)->engine;
    for (int kind = 0; kind < N_FINDINGS; kind++)
        list->findings.first[kind].engine = pool_setup(pool)->engine;
    return replies != NULL;
}
