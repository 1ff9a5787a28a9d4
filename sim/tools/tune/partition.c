/* With a price on each rule, the cheapest rules of a row are a shortest path through the sizes, and
 * the cheapest rows one through the grids. The price then rises as far as the allowance permits. */
#include "sim/tools/tune/partition.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

static const double lowest_price = 1e-3, highest_price = 1e3;
enum { PRICE_BISECTIONS = 8 };

/* `loss` is summed over the row's grids. Fills in `chosen` by point, unless it is NULL. */
static double cheapest_rules(const LossMap *map, const double *loss, double price, int *chosen)
{
    int n = map->candidates;
    g_autofree double *cost = g_new0(double, n);
    g_autofree int *came_from = chosen ? g_new(int, (gsize)map->points *n) : NULL;
    for (int at = 0; at < map->points; at++) {
        int leader = (int)gsl_stats_min_index(cost, 1, n);
        double switching = map->one_rule ? INFINITY : cost[leader] + price;
        for (int i = 0; i < n; i++) {
            if (chosen)
                came_from[at * n + i] = cost[i] <= switching ? i : leader;
            cost[i] = MIN(cost[i], switching) + loss[at * n + i];
        }
    }
    int last = (int)gsl_stats_min_index(cost, 1, n);
    for (int at = map->points - 1, i = last; chosen && at >= 0; i = came_from[at-- * n + i])
        chosen[at] = i;
    return cost[last] + price;
}

static void add_grid(const LossMap *map, int grid, double *sum)
{
    const double *loss = loss_at(map, grid, 0);
    for (int i = 0; i < map->points * map->candidates; i++)
        sum[i] += loss[i];
}

/* Returns the summed loss, without the price. */
static double cheapest_rows(const LossMap *map, double price, int *chosen, gboolean *starts_row)
{
    gsize cells = (gsize)map->points * map->candidates;
    g_autofree double *sum = g_new(double, cells), *cost = g_new0(double, map->grids + 1);
    g_autofree int *row_start = g_new0(int, map->grids + 1);
    for (int end = 1; end <= map->grids; end++) {
        cost[end] = INFINITY;
        memset(sum, 0, cells * sizeof *sum);
        for (int first = end - 1; first >= 0; first--) {
            add_grid(map, first, sum);
            double row = cheapest_rules(map, sum, price, NULL);
            if (map->cuts[first] != CUT_FORBIDDEN && cost[first] + row < cost[end]) {
                cost[end] = cost[first] + row;
                row_start[end] = first;
            }
            if (!isfinite(row) || map->cuts[first] == CUT_REQUIRED)
                break;
        }
    }
    double total = isfinite(cost[map->grids]) ? 0 : INFINITY;
    for (int end = map->grids; end > 0 && isfinite(total); end = row_start[end]) {
        int first = row_start[end], *rules = chosen + (gsize)first * map->points;
        memset(sum, 0, cells * sizeof *sum);
        for (int grid = first; grid < end; grid++)
            add_grid(map, grid, sum);
        cheapest_rules(map, sum, price, rules);
        for (int at = 0; at < map->points; at++)
            total += sum[at * map->candidates + rules[at]];
        for (int grid = first; grid < end; grid++) {
            starts_row[grid] = grid == first;
            memmove(chosen + (gsize)grid * map->points, rules, map->points * sizeof *rules);
        }
    }
    return total;
}

gboolean partition_find(const LossMap *map, double allowance, int *chosen, gboolean *starts_row)
{
    double low = lowest_price, high = highest_price;
    double limit = cheapest_rows(map, low, chosen, starts_row) + allowance;
    if (!isfinite(limit) || cheapest_rows(map, high, chosen, starts_row) <= limit)
        return isfinite(limit);
    for (int i = 0; i < PRICE_BISECTIONS; i++) {
        double price = sqrt(low * high);
        *(cheapest_rows(map, price, chosen, starts_row) <= limit ? &low : &high) = price;
    }
    return isfinite(cheapest_rows(map, low, chosen, starts_row));
}
