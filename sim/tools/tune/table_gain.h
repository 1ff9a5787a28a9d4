/* What finished tables gain over a library's default, going by their timings. */
#pragma once

#include "models/table/table.h"

/* The default's time over another, at the sampled points that have both. */
typedef struct {
    int points;
    double mean, largest; /* the mean is geometric */
    int ranks;            /* where the largest is */
    gint64 bytes;
    int measured_losses; /* the points where the default was measured, and was faster */
} TableGain;

/* Of the rules of `table`, as exported if it has a library; or if that is NULL, of the fastest that
 * `with_default` has timed. NULL for `collective` takes all. */
TableGain table_gain(const Table *with_default, const Table *table, const char *collective);

/* Sets TABLE_EXPORT_RUNS in the timings. */
void table_gain_mark_export(Table *table);

/* Puts that gain into the source of `table`, which has no library of its own, as "against", with
 * the default's timings for `confirm`. */
void table_gain_record(const Table *with_default, Table *table);
