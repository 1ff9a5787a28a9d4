#include "sim/sweep/samples.h"

#include <math.h>
#include <stdlib.h>

#include "models/platform/conditions.h"

/* Bounds the replies that are held at a time. */
enum { RUNS_A_BATCH = MAX_SAMPLES };

gboolean samples_differ(const Pool *pool)
{
    g_auto(Conditions) conditions = {0};
    for (Condition condition = 0; condition < N_CONDITIONS; condition++) {
        g_autofree char *key = g_strconcat("collsim/", condition_names[condition], NULL);
        const char *text =
            json_object_get_string_member_with_default(pool_description(pool)->settings, key, NULL);
        if (text)
            conditions_parse(&conditions, condition, text, NULL); /* the worker has accepted it */
    }
    return conditions_are_random(&conditions);
}

int samples_needed(const Pool *pool)
{
    return pool_samples(pool) > 1 && samples_differ(pool) ? pool_samples(pool) : 1;
}

typedef struct {
    double us;
    int sample;
} Draw;

static int compare_draws(const void *a, const void *b)
{
    const Draw *first = a, *second = b;
    return first->us != second->us ? (first->us > second->us) - (first->us < second->us)
                                   : first->sample - second->sample;
}

/* By nearest rank, so that it is the time of a real run, which can be explained and traced. */
static Draw quantile(const Draw *sorted, int n, double share)
{
    return sorted[MAX((int)ceil(share * n), 1) - 1];
}

static gboolean is_ok(const TimeReply *reply)
{
    return reply->status == TIMING_OK && !reply->head.died;
}

/* Returns the sample that stands for them all, and gives it their spread. */
static int summarise(TimeReply *replies, int n)
{
    g_autofree Draw *times = g_new(Draw, n), *means = g_new(Draw, n);
    for (int sample = 0; sample < n; sample++) {
        if (!is_ok(&replies[sample]))
            return sample;
        times[sample] = (Draw){replies[sample].time_us, sample};
        means[sample] = (Draw){replies[sample].mean_time_us, sample};
    }
    qsort(times, n, sizeof *times, compare_draws);
    qsort(means, n, sizeof *means, compare_draws);
    int median = quantile(times, n, 0.5).sample;
    replies[median].mean_time_us = quantile(means, n, 0.5).us;
    replies[median].spread = (Spread){n, times[0].us, quantile(times, n, 0.25).us,
                                      quantile(times, n, 0.75).us, times[n - 1].us};
    return median;
}

/* Appends a reply for each of `cases`, and sets their `sample` to the one that it is of. */
static gboolean run_batch(Pool *pool, TimeRequest *cases, guint n_cases, GArray *medians,
                          GError **error)
{
    guint n = samples_needed(pool);
    g_autofree TimeRequest *requests = g_new(TimeRequest, (gsize)n_cases * n);
    for (guint i = 0; i < n_cases * n; i++) {
        requests[i] = cases[i / n];
        requests[i].sample = (int)(i % n);
        requests[i].extras = 0;
    }
    g_autoptr(GArray) replies = pool_run(pool, &time_job, requests, n_cases * n, "sampling", error);
    for (guint i = 0; replies && i < n_cases; i++) {
        TimeReply *own = &g_array_index(replies, TimeReply, (gsize)i * n);
        cases[i].sample = summarise(own, (int)n);
        g_array_append_val(medians, own[cases[i].sample]);
        own[cases[i].sample] = (TimeReply){0};
    }
    return replies != NULL;
}

/* Timelines are large, so only the median samples run again with them. */
static GArray *add_extras(Pool *pool, GArray *requests, const GArray *medians, GError **error)
{
    GArray *replies = pool_run(pool, &time_job, requests->data, requests->len, "simulating", error);
    for (guint i = 0; replies && i < replies->len; i++) {
        TimeReply *reply = &g_array_index(replies, TimeReply, i);
        reply->mean_time_us = g_array_index(medians, TimeReply, i).mean_time_us;
        reply->spread = g_array_index(medians, TimeReply, i).spread;
    }
    return replies;
}

GArray *samples_run(Pool *pool, const GArray *requests, GError **error)
{
    if (pool_samples(pool) == 1 || requests->len == 0)
        return pool_run(pool, &time_job, requests->data, requests->len, "simulating", error);
    g_autoptr(GArray) chosen = g_array_copy((GArray *)requests);
    g_autoptr(GArray) medians = g_array_new(FALSE, FALSE, sizeof(TimeReply));
    g_array_set_clear_func(medians, reply_clear);
    guint step = RUNS_A_BATCH / samples_needed(pool);
    for (guint first = 0; first < chosen->len; first += step)
        if (!run_batch(pool, &g_array_index(chosen, TimeRequest, first),
                       MIN(step, chosen->len - first), medians, error))
            return NULL;
    return g_array_index(chosen, TimeRequest, 0).extras ? add_extras(pool, chosen, medians, error)
                                                        : g_steal_pointer(&medians);
}
