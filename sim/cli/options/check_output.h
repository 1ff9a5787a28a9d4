/* The rows of `check`, printed as each algorithm ends. */
#pragma once

#include "sim/tools/check/report.h"

typedef struct {
    JsonArray *rows;
    guint expected;
    int collective_width, algorithm_width;
    gboolean after_details;
} CheckOutput;

/* For one row for each Subject of `subjects`. */
CheckOutput check_output_new(const GArray *subjects);
void check_output_clear(CheckOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckOutput, check_output_clear)

/* Takes the row. CSV and JSON come whole at the end, and meanwhile standard error has a line. */
gboolean check_output_add(CheckOutput *output, JsonObject *row, GError **error);

gboolean check_output_end(const CheckOutput *output, GError **error);
