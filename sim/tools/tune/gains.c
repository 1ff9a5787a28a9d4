#include "sim/tools/tune/gains.h"

#include <math.h>

typedef struct {
    double log_sum, largest;
    int points;
    const TuneTrial *fastest; /* of the largest gain */
    const char *algorithm;
    gboolean held_back; /* a hazard kept some winner out of the table */
} Gain;

static void add_gain(Gain *gain, const TimingGrid *grid, const Point *point, int slow, int fast)
{
    const TuneTrial *from = point->cells[slow].trial, *to = point->cells[fast].trial;
    if (!from || !from->settled || !isfinite(from->time_us) || !(to->time_us > 0))
        return;
    double ratio = from->time_us / to->time_us;
    gain->log_sum += log(ratio);
    if (gain->points++ == 0 || ratio > gain->largest) {
        gain->largest = ratio;
        gain->fastest = to;
        gain->algorithm = grid_candidate(grid, fast)->text;
    }
}

static void set_gain(JsonObject *parent, const char *key, const Gain *gain)
{
    if (gain->points == 0)
        return;
    JsonObject *object = json_object_new();
    json_object_set_double_member(object, "geometric_mean", exp(gain->log_sum / gain->points));
    json_object_set_double_member(object, "largest", gain->largest);
    json_object_set_int_member(object, "ranks", gain->fastest->call.ranks);
    json_object_set_int_member(object, "bytes", case_bytes(&gain->fastest->call));
    json_object_set_string_member(object, "algorithm", gain->algorithm);
    json_object_set_object_member(parent, key, object);
}

static void add_gain_without(Hazards hazard, Gain *gain, const TimingGrid *grid, const Point *point)
{
    int best = grid_best(grid, point, hazard);
    gboolean forbidden = !grid_permits(grid, point, best) && space_sees_size(&grid->search->space);
    gain->held_back |= forbidden;
    add_gain(gain, grid, point, point->chosen, forbidden ? best : point->chosen);
}

JsonObject *gains_of(const GPtrArray *grids)
{
    const Search *search = ((const TimingGrid *)grids->pdata[0])->search;
    Gain over_default = {0}, if_commutative = {0}, if_uniform_types = {0};
    for (guint i = 0; i < grids->len; i++) {
        const TimingGrid *grid = grids->pdata[i];
        int standard = grid_find(grid, g_intern_static_string(TABLE_LIBRARY_DEFAULT));
        for (int at = 0; span_holds_sample(&grid->span) && at < (int)grid->points->len; at++) {
            const Point *point = grid_point(grid, at);
            if (!point->coarse || standard < 0 || !grid_knows(grid, point, point->chosen))
                continue;
            add_gain(&over_default, grid, point, standard, point->chosen);
            add_gain_without(HAZARD_NONCOMMUTATIVE, &if_commutative, grid, point);
            add_gain_without(HAZARD_MIXED_TYPES, &if_uniform_types, grid, point);
        }
    }
    JsonObject *gains = json_object_new();
    json_object_set_string_member(gains, "collective",
                                  coll_collectives[search->space.collective].name);
    json_object_set_string_member(gains, "type", case_types[search->type].name);
    set_gain(gains, "over_default", &over_default);
    if (if_commutative.held_back)
        set_gain(gains, "if_commutative", &if_commutative);
    if (if_uniform_types.held_back)
        set_gain(gains, "if_uniform_types", &if_uniform_types);
    return gains;
}
