/* What `tune` was asked to cover, from its arguments and options. */
#pragma once

#include "sim/cli/options/job_sizes.h"
#include "sim/tools/tune/tune.h"

typedef struct {
    GStrv collectives; /* all of them if empty */
    SweepOptions sweep;
    char *nodes;      /* in place of the sweep's ranks */
    GStrv algorithms; /* the entries of --algorithm, or NULL */
    GStrv loaded;     /* those of them that are users' functions, or NULL */
    GStrv selections; /* of measurements, or NULL */
    /* Of measurements, or 0 and NULL: keeps the rows that agree, and stands in where they do not
     * say. */
    int ppn;
    const char *placement;
    const Library *library;
} TuneScope;

/* Reads --ranks or --nodes, of which only the ends of a range count, and --ppn. */
gboolean tune_subjects_read_sizes(const TuneScope *scope, const char *ppn, JobSizes *sizes,
                                  GError **error);

/* A TuneSubject for each collective, element size and ppn. */
GArray *tune_subjects_to_simulate(const TuneScope *scope, const JobSizes *sizes, const Pool *pool,
                                  Placement placement, GError **error);

/* The same for the ranks and sizes of merged ProfileCells, and no others. */
GArray *tune_subjects_of_profile(const TuneScope *scope, const GArray *cells, const Pool *pool,
                                 GError **error);

/* The same from files of measurements; the scope's options, where given, narrow them. Their ppn and
 * placement go into `source`. */
GArray *tune_subjects_measured(const TuneScope *scope, char *const *paths, JsonObject *source,
                               GError **error);
