#include "sim/tools/audit/report.h"

#include <math.h>

#include "models/support/json_members.h"
#include "sim/sweep/result_keys.h"

static double cell_loss(const AuditCell *cell)
{
    return cell->best_time_us > 0 ? cell->time_us / cell->best_time_us : 1;
}

static void add_cliff(JsonObject *row, const Cliff *cliff)
{
    json_object_set_double_member(row, "cliff", cliff_ratio(cliff));
    json_object_set_int_member(row, "from_ranks", cliff->ranks - 1);
    json_object_set_string_member(row, "from_algorithm", cliff->algorithm_before);
    json_object_set_double_member(row, "from_time_us", cliff->time_before_us);
    json_object_set_int_member(row, "to_ranks", cliff->ranks);
    json_object_set_string_member(row, "to_algorithm", cliff->algorithm);
    json_object_set_double_member(row, "to_time_us", cliff->time_us);
}

JsonArray *audit_rows(const GArray *cells, const Setup *setup, JsonObject *common)
{
    JsonArray *rows = json_array_new();
    for (guint i = 0; i < cells->len; i++) {
        const AuditCell *cell = &g_array_index(cells, AuditCell, i);
        JsonObject *row = json_object_new();
        json_array_add_object_element(rows, row);
        json_object_set_string_member(row, "collective",
                                      coll_collectives[cell->call.collective].name);
        json_object_set_int_member(row, "ranks", cell->call.ranks);
        json_object_set_int_member(row, "count", cell->call.count);
        json_object_set_int_member(row, "bytes", case_bytes(&cell->call));
        if (cell->call.blocks != CASE_BLOCKS_EQUAL)
            json_object_set_string_member(row, "blocks", case_blocks_names[cell->call.blocks]);
        json_object_set_string_member(row, "algorithm", cell->call.algorithm);
        json_object_set_string_member(row, "status",
                                      timing_status_names[cell->failed ? TIMING_FAILED
                                                          : cell->note ? TIMING_NOT_APPLICABLE
                                                                       : TIMING_OK]);
        if (cell->note) {
            json_object_set_string_member(row, "note", cell->note);
        } else {
            json_object_set_double_member(row, "time_us", cell->time_us);
            json_object_set_string_member(row, "best_algorithm", cell->best_algorithm);
            json_object_set_double_member(row, "best_time_us", cell->best_time_us);
            json_object_set_double_member(row, "loss", cell_loss(cell));
            json_object_set_double_member(row, "mean_time_us", cell->mean_time_us);
            json_object_set_double_member(row, "best_mean_time_us", cell->best_mean_time_us);
            result_add_spread(row, "", &cell->spread);
            result_add_spread(row, "best_", &cell->best_spread);
        }
        result_add_nodes(row, setup, &cell->call);
        if (cell->cliff.ranks)
            add_cliff(row, &cell->cliff);
        json_members_copy(row, common);
    }
    return rows;
}

static double number_under(gconstpointer row, const char *key)
{
    return json_object_get_double_member_with_default((JsonObject *)row, key, 0);
}

static int by_falling_number(gconstpointer a, gconstpointer b, gpointer key)
{
    double left = number_under(*(gconstpointer *)a, key),
           right = number_under(*(gconstpointer *)b, key);
    return (left < right) - (left > right);
}

JsonArray *audit_top_rows(JsonArray *rows, const char *key, double least, guint limit)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        if (number_under(json_array_get_object_element(rows, i), key) >= least)
            g_ptr_array_add(kept, json_array_get_object_element(rows, i));
    }
    g_ptr_array_sort_with_data(kept, by_falling_number, (gpointer)key);
    JsonArray *top = json_array_new();
    for (guint i = 0; i < MIN(limit, kept->len); i++)
        json_array_add_object_element(top, json_object_ref(kept->pdata[i]));
    return top;
}

double audit_mean_loss(const GArray *cells)
{
    double sum = 0;
    guint timed = 0;
    for (guint i = 0; i < cells->len; i++) {
        const AuditCell *cell = &g_array_index(cells, AuditCell, i);
        sum += cell->note ? 0 : log(cell_loss(cell));
        timed += !cell->note;
    }
    return timed ? exp(sum / timed) : 1;
}
