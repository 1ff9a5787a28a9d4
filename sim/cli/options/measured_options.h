/* The options that choose and interpret measurements, for `calibrate` and `validate`. */
#pragma once

#include "sim/tools/calibrate/measured_cases.h"

typedef struct {
    GStrv selections;
    char *library;
    char *ranks, *ppn, *placement, *algorithm, *level; /* for the files that do not say */
    gboolean only_calls; /* set before the options are added, by a command that has its own --ppn */
} MeasuredOptions;

/* --select alone, for `tune`, to which --library means more. */
void measured_options_add_select(GStrv *selections, GOptionContext *context);

void measured_options_add(MeasuredOptions *options, GOptionContext *context);

/* Adds the files of `paths`, which ends with NULL or is NULL. */
gboolean measured_options_read(const MeasuredOptions *options, char *const *paths,
                               gboolean within_node, Measurements *measurements, GError **error);

/* See measured_cases_new(). Fails for a row of another family than --library. */
GArray *measured_options_cases(const MeasuredOptions *options, Measurements *measurements,
                               GError **error);

/* Prints the warnings so far, and forgets them. */
void measured_options_show_warnings(Measurements *measurements);

/* The rows of a comparison, and their summary: below a table, and otherwise on standard error. */
gboolean measured_options_print(JsonArray *rows, GError **error);
