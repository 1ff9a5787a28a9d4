#include "sim/tools/tune/gains.h"

#include <math.h>

typedef struct {
    double log_sum, largest;
    int points;
    const Trial *fastest; /* of the largest gain */
    const char *algorithm;
    gboolean held_back; /* a hazard kept some winner out of the table */
} Gain;

static void add_gain(Gain *gain, const Sheet *sheet, const Point *point, int slow, int fast)
{
    const Trial *from = point->cells[slow].trial, *to = point->cells[fast].trial;
    if (!from || !from->settled || !isfinite(from->time_us) || !(to->time_us > 0))
        return;
    double ratio = from->time_us / to->time_us;
    gain->log_sum += log(ratio);
    if (gain->points++ == 0 || ratio > gain->largest) {
        gain->largest = ratio;
        gain->fastest = to;
        gain->algorithm = sheet_candidate(sheet, fast)->text;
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

static void add_gain_without(Hazards hazard, Gain *gain, const Sheet *sheet, const Point *point)
{
    int best = sheet_best(sheet, point, hazard);
    gboolean forbidden =
        !sheet_permits(sheet, point, best) && space_sees_size(&sheet->search->space);
    gain->held_back |= forbidden;
    add_gain(gain, sheet, point, point->chosen, forbidden ? best : point->chosen);
}

JsonObject *gains_of(const GPtrArray *sheets)
{
    const Search *search = ((const Sheet *)sheets->pdata[0])->search;
    Gain over_default = {0}, if_commutative = {0}, if_uniform_types = {0};
    for (guint i = 0; i < sheets->len; i++) {
        const Sheet *sheet = sheets->pdata[i];
        int standard = sheet_find(sheet, g_intern_static_string(TABLE_LIBRARY_DEFAULT));
        for (int at = 0; span_holds_sample(&sheet->span) && at < (int)sheet->points->len; at++) {
            const Point *point = sheet_point(sheet, at);
            if (!point->on_grid || standard < 0 || !sheet_knows(sheet, point, point->chosen))
                continue;
            add_gain(&over_default, sheet, point, standard, point->chosen);
            add_gain_without(HAZARD_NONCOMMUTATIVE, &if_commutative, sheet, point);
            add_gain_without(HAZARD_MIXED_TYPES, &if_uniform_types, sheet, point);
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
