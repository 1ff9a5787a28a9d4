#include "sim/tools/calibrate/sample.h"

#include <math.h>

#include "models/loggp/memory.h"

/* In messages. To start a simulation costs as much as a few hundred. */
enum { FIT_BUDGET = 250000, CHECK_BUDGET = 2000000, START = 300, LEAST_ROWS_IN_BUDGET = 5 };

/* A table of at least so many rows can spare one in five for the check. */
enum { ROWS_TO_SPARE = 25, SPARED_EVERY = 5 };

/* A dear row stands for the others like it, but must not decide the fit alone. */
static const double MOST_WEIGHT = 2;

typedef struct {
    double cost; /* 0 for a row that is not on offer */
    double
        worth; /* a table is for large jobs, and small ones differ: two ranks may share a cache */
} Offer;

static double chance(Offer offer, double level, double budget)
{
    return offer.cost > 0 && offer.cost * LEAST_ROWS_IN_BUDGET <= budget
               ? fmin(level * offer.worth / offer.cost, 1)
               : 0;
}

static double affordable_level(const Offer *offers, guint n, double budget)
{
    double level = budget, total = INFINITY;
    while (total > budget) {
        level *= 0.95;
        total = 0;
        for (guint i = 0; i < n; i++)
            total += offers[i].cost * chance(offers[i], level, budget);
    }
    return level;
}

/* Multiples of an irrational number spread evenly, whatever period the table's rows have. */
static double spread(guint row, double irrational)
{
    return fmod((row + 1) * irrational, 1);
}

CallSample call_sample_take(const GArray *all)
{
    const MeasuredCase *rows = (const MeasuredCase *)all->data;
    CallSample sample = {g_array_new(FALSE, FALSE, sizeof(MeasuredCase)),
                         g_array_new(FALSE, FALSE, sizeof(double)),
                         g_array_new(FALSE, FALSE, sizeof(MeasuredCase))};
    g_autofree Offer *to_check = g_new(Offer, all->len), *to_fit = g_new(Offer, all->len);
    for (guint i = 0; i < all->len; i++) {
        double messages = measured_case_messages(&rows[i]);
        gboolean is_spared = all->len >= ROWS_TO_SPARE && spread(i, sqrt(3)) * SPARED_EVERY < 1;
        to_check[i] =
            (Offer){messages > 0 ? START + messages : 0, pow(log2(rows[i].call.ranks), 2)};
        to_fit[i] = is_spared ? (Offer){0} : to_check[i];
    }
    double level = affordable_level(to_fit, all->len, FIT_BUDGET);
    for (guint i = 0; i < all->len; i++) {
        double taken = chance(to_fit[i], level, FIT_BUDGET);
        if (spread(i, (sqrt(5) - 1) / 2) < taken) {
            MeasuredCase row = rows[i];
            row.call.loop.repeats = MIN(row.call.loop.repeats, 1);
            g_array_append_val(sample.fitted, row);
            g_array_append_vals(sample.weights,
                                &(double){sqrt(to_fit[i].worth) * fmin(1 / taken, MOST_WEIGHT)}, 1);
            to_check[i].cost = 0;
        }
    }
    level = affordable_level(to_check, all->len, CHECK_BUDGET);
    for (guint i = 0; i < all->len; i++)
        if (spread(i, G_SQRT2) < chance(to_check[i], level, CHECK_BUDGET))
            g_array_append_val(sample.checked, rows[i]);
    return sample;
}

void call_sample_clear(CallSample *sample)
{
    g_clear_pointer(&sample->fitted, g_array_unref);
    g_clear_pointer(&sample->weights, g_array_unref);
    g_clear_pointer(&sample->checked, g_array_unref);
}

Uses call_uses(const Case *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    gint64 buffer =
        case_bytes(call) * (info->send_per_rank || info->recv_per_rank ? call->ranks : 1);
    return (call->ranks > call->mapping.ppn ? USES_NETWORK : 0) |
           (call->mapping.ppn > 1 ? USES_NODE : 0) | (info->reduces ? USES_REDUCTION : 0) |
           (buffer >= MEMORY_FRESH_BYTES ? USES_HUGE_BUFFER : 0);
}
