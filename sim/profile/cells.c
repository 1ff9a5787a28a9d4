#include "sim/profile/cells.h"

#include <math.h>

#include "algorithms/patterns/arithmetic.h"
#include "models/support/lists.h"

enum { MOST_EXACT_SIZES = 24 };

static int compare_groups(const Case *a, const Case *b)
{
    const int differences[] = {(int)a->collective - (int)b->collective,
                               a->mapping.ppn - b->mapping.ppn, a->ranks - b->ranks,
                               (int)a->op - (int)b->op};
    for (guint i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i])
            return differences[i];
    return 0;
}

static int compare_cells(gconstpointer one, gconstpointer other)
{
    const Case *a = &((const ProfileCell *)one)->call, *b = &((const ProfileCell *)other)->call;
    int order = compare_groups(a, b);
    return order ? order : COMPARE(a->count, b->count);
}

guint profile_cells_group_end(const GArray *cells, guint first)
{
    const ProfileCell *all = (const ProfileCell *)cells->data;
    guint end = first + 1;
    while (end < cells->len && compare_groups(&all[first].call, &all[end].call) == 0)
        end++;
    return end;
}

static gint64 bin_of(gint64 count, gboolean exact)
{
    if (exact || count < 4)
        return count;
    gint64 bits = g_bit_storage((gulong)count);
    return 4 * bits + (coll_is_power_of_two(count) ? 0 : 1 + (count >> (bits - 2) & 1));
}

static ProfileCell sum_of(const ProfileCell *first, const ProfileCell *end)
{
    ProfileCell sum = {first->call, first->min_bytes, first->max_bytes, .calls = 0};
    double elements = 0;
    for (const ProfileCell *cell = first; cell < end; cell++) {
        sum.min_bytes = MIN(sum.min_bytes, cell->min_bytes);
        sum.max_bytes = MAX(sum.max_bytes, cell->max_bytes);
        sum.calls += cell->calls;
        sum.measured_us += cell->measured_us;
        elements += cell->calls * (double)cell->call.count;
    }
    sum.call.count = llround(elements / sum.calls);
    return sum;
}

void profile_cells_merge(GArray *cells)
{
    g_array_sort(cells, compare_cells);
    ProfileCell *all = (ProfileCell *)cells->data;
    guint kept = 0;
    for (guint first = 0, end; first < cells->len; first = end) {
        end = profile_cells_group_end(cells, first);
        guint sizes = 1;
        for (guint i = first + 1; i < end; i++)
            sizes += all[i].call.count != all[i - 1].call.count;
        gboolean exact = sizes <= MOST_EXACT_SIZES;
        for (guint from = first, to = first; from < end; from = to) {
            while (to < end &&
                   bin_of(all[to].call.count, exact) == bin_of(all[from].call.count, exact))
                to++;
            all[kept++] = sum_of(all + from, all + to);
        }
    }
    g_array_set_size(cells, kept);
}

void profile_cells_cover(const GArray *cells, JsonObject *source)
{
    gint64 least = json_object_get_int_member(source, "min_bytes");
    gint64 most = json_object_get_int_member(source, "max_bytes");
    for (guint i = 0; i < cells->len; i++) {
        const ProfileCell *cell = &g_array_index(cells, ProfileCell, i);
        if (coll_collectives[cell->call.collective].has_data) {
            least = MIN(least, cell->min_bytes);
            most = MAX(most, cell->max_bytes);
        }
    }
    json_object_set_int_member(source, "min_bytes", least);
    json_object_set_int_member(source, "max_bytes", most);
}

char *profile_format_time(double time_us)
{
    static const char *const units[] = {"us", "ms", "s"};
    guint unit = 0;
    for (; time_us >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        time_us /= 1000;
    return g_strdup_printf(time_us < 999.5 ? "%.3g %s" : "%.0f %s", time_us, units[unit]);
}

void profile_cell_describe(const ProfileCell *cell, JsonObject *row)
{
    json_object_set_int_member(row, "min_bytes", cell->min_bytes);
    json_object_set_int_member(row, "max_bytes", cell->max_bytes);
    json_object_set_string_member(
        row, "op",
        coll_collectives[cell->call.collective].reduces ? case_op_names[cell->call.op] : NULL);
    json_object_set_int_member(row, "calls", (gint64)MIN(cell->calls, 0x1p62));
    if (!isnan(cell->measured_us))
        json_object_set_double_member(row, "measured_total_us", cell->measured_us);
}
