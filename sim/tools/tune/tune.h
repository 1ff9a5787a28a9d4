/* The tuner: from a machine, or from measurements of one, to a decision table. */
#pragma once

#include "models/calibration/measurements.h"
#include "models/library/facts/library.h"
#include "sim/tools/tune/evaluator.h"
#include "sim/tools/tune/space.h"

/* The time of one call, taken elsewhere. */
typedef struct {
    Case call;
    double time_us;
    const char *engine;
    int ppn;                /* 0 if the row does not say */
    const char *placement;  /* interned; NULL if it does not say */
    const char *conditions; /* interned: what else the row says of how it was run */
    const char *default_of; /* interned: the LIBRARY of default:LIBRARY, or NULL */
    MeasuredCall row;
} Measurement;

/* One collective at one element size and ppn. */
typedef struct {
    CollCollective collective;
    CaseType type;
    /* Both gint64, rising. They are sampled, and the search picks more between the ends. */
    GArray *ranks, *counts;
    GStrv only;       /* built-ins to the exclusion of all others; or NULL */
    GStrv loaded;     /* or NULL */
    GArray *measured; /* of Measurement, in place of the engines; or NULL */
    Mapping mapping;
    int ppn;              /* of the rows, which a hostfile may fix; 0 if it is unknown */
    gboolean whole_nodes; /* only multiples of the ppn are sampled */
    gboolean only_listed; /* no ranks or counts between the listed ones are sampled */
    CaseBlocks blocks;
    OrderedCalls ordered;
} TuneSubject;

/* An empty GArray that owns its Subjects. */
GArray *subjects_new(void);

typedef struct {
    Engines engines;
    const Library *library; /* or NULL */
    gboolean assume_commutative, assume_uniform_types, exhaustive;
    gint64 budget;      /* messages on the deciding engine; negative for none */
    double tolerance;   /* times this close, as a fraction, are a tie */
    double uncertainty; /* by how much each cost may be off, as a fraction */
    guint32 seed;       /* of the perturbed machines */
    gboolean default_parameters;
    gboolean has_second_search; /* of about as much work, for the estimate of the time */
    int max_segments;
    Corrections *corrections; /* of the engines' times; or NULL */
} TuneOptions;

/* Makes the subjects sample each call within their range that the corrections have measured. */
void tune_sample_measured(const TuneOptions *options, GArray *subjects);

/* Adds rows and timings to `table`, and to its source the ranges, the work, the gains, the checks
 * and the failures. */
gboolean tune_run(const TuneOptions *options, const GArray *subjects, Table *table, GError **error);
