#include "sim/tools/tune/gains.h"

#include "sim/tools/tune/robust.h"

typedef struct {
    double log_sum, largest;
    int points;
    const TuneTrial *fastest; /* of the largest gain */
    const char *algorithm;
    gboolean held_back; /* a hazard kept some winner out of the table */
} Gain;

static void add_gain(Gain *gain, const TimingGrid *grid, const Point *point, const TuneTrial *from,
                     int fast)
{
    const TuneTrial *to = point->cells[fast].trial;
    if (!trial_has_time(from) || !(to->time_us > 0))
        return;
    double ratio = robust_speedup(grid, point, to, from).expected;
    gain->log_sum += log(ratio);
    if (gain->points++ == 0 || ratio > gain->largest) {
        gain->largest = ratio;
        gain->fastest = to;
        gain->algorithm = search_candidate(grid->search, fast)->text;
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
    gboolean forbidden =
        !grid_permits(grid, point, best, 0) && space_sees_size(&grid->search->space);
    gain->held_back |= forbidden;
    add_gain(gain, grid, point, point->cells[point->chosen].trial,
             forbidden ? best : point->chosen);
}

JsonObject *gains_of(const GPtrArray *grids)
{
    const Search *search = ((const TimingGrid *)grids->pdata[0])->search;
    Gain over_default = {0}, if_commutative = {0}, if_uniform_types = {0};
    for (guint i = 0; i < grids->len; i++) {
        const TimingGrid *grid = grids->pdata[i];
        for (int at = 0; grid_is_sampled(grid) && at < (int)grid->points->len; at++) {
            const Point *point = grid_point(grid, at);
            if (point->winner < 0 || !trial_has_time(point->cells[point->chosen].trial))
                continue;
            add_gain(&over_default, grid, point, point->untuned, point->chosen);
            add_gain_without(HAZARD_NONCOMMUTATIVE, &if_commutative, grid, point);
            add_gain_without(HAZARD_MIXED_TYPES, &if_uniform_types, grid, point);
        }
    }
    JsonObject *gains = json_object_new();
    json_object_set_string_member(gains, "collective",
                                  coll_collectives[search->space.collective].name);
    json_object_set_string_member(gains, "type", case_types[search->type].name);
    if (search->space.ppn > 0)
        json_object_set_int_member(gains, "ppn", search->space.ppn);
    set_gain(gains, "over_default", &over_default);
    if (if_commutative.held_back)
        set_gain(gains, "if_commutative", &if_commutative);
    if (if_uniform_types.held_back)
        set_gain(gains, "if_uniform_types", &if_uniform_types);
    return gains;
}
