/* A table's sampled points, each with the algorithms that contend there. */
#pragma once

#include "models/calibration/residual_model.h"
#include "models/table/table.h"
#include "sim/case/case.h"

typedef struct {
    const char *algorithm; /* interned, as a rule names it */
    ResidualSite site;
    double time_us;
    double deviation; /* of the logarithm of the real time */
    gboolean measured;
} Contender;

enum { MOST_RIVALS = 3 };

typedef struct {
    Case call;     /* without an algorithm */
    double weight; /* how much its time counts */
    /* The rule's algorithm, then any default that the rule leaves, then the rivals by rising time.
     */
    Contender contenders[2 + MOST_RIVALS];
    int n_contenders;
    gboolean leaves_default;
} SampledPoint;

/* The library that the table was tuned for, or that a preload's was held against; or NULL. */
const char *compared_library(const Table *table);

/* The SampledPoints that have a rival or a default, by collective, ppn, ranks and size. They are of
 * `type`, or if that is NULL of each collective's first. */
GArray *sampled_points(const Table *table, const CaseType *type);

/* Gives each point the time that the ProfileCells nearest to it spend. */
void sampled_points_weigh(GArray *points, const GArray *cells);
