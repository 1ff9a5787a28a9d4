#include "sim/sweep/result_keys.h"

const char *const result_last_keys[] = {"nodes",
                                        "ppn",
                                        "mean_time_us",
                                        "baseline_mean_time_us",
                                        "candidate_mean_time_us",
                                        "best_mean_time_us",
                                        "samples",
                                        SPREAD_KEYS(""),
                                        SPREAD_KEYS("baseline_"),
                                        SPREAD_KEYS("candidate_"),
                                        SPREAD_KEYS("best_"),
                                        NULL};

void result_add_nodes(JsonObject *row, const Setup *setup, const Case *call)
{
    json_object_set_int_member(row, "nodes", setup_count_nodes(setup, call->ranks, call->mapping));
    json_object_set_int_member(row, "ppn", setup_ranks_per_node(setup, call->mapping));
}

void result_add_spread(JsonObject *row, const char *prefix, const Spread *spread)
{
    static const char *const names[] = {SPREAD_KEYS("")};
    const double times[] = {spread->min_us, spread->q1_us, spread->q3_us, spread->max_us};
    if (spread->samples == 0)
        return;
    json_object_set_int_member(row, "samples", spread->samples);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *key = g_strconcat(prefix, names[i], NULL);
        json_object_set_double_member(row, key, times[i]);
    }
}

void result_add_statistics(JsonObject *row, const char *prefix, const TimeReply *timing)
{
    g_autofree char *key = g_strconcat(prefix, "mean_time_us", NULL);
    if (timing->status != TIMING_OK) {
        json_object_set_null_member(row, key);
        return;
    }
    json_object_set_double_member(row, key, timing->mean_time_us);
    result_add_spread(row, prefix, &timing->spread);
}
