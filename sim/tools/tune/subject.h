/* The ranks and sizes at which a subject is sampled, and how much work that is. */
#pragma once

#include "sim/tools/tune/spans.h"
#include "sim/tools/tune/tune.h"

/* The listed counts and, unless those are all that may be sampled, the powers of two between. */
GArray *subject_counts(const TuneSubject *subject);

/* Its RankSpans, whose samples are multiples of its unit. */
GArray *subject_spans(const TuneOptions *options, const TuneSubject *subject);
int subject_unit(const TuneSubject *subject);

/* Roughly in proportion to the CPU time of the grid at `ranks`, and of all its grids. */
double subject_grid_work(const TuneSubject *subject, int ranks);
double subject_work(const TuneOptions *options, const TuneSubject *subject);

/* Writes the least and the most ranks, nodes and bytes of them all into a table's `source`. */
void subjects_record_ranges(const GArray *subjects, JsonObject *source);
