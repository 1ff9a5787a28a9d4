/* The formats behind measurements_read(). */
#pragma once

#include "models/calibration/measurements.h"

/* Messages under way in the bandwidth tests of OSU, unless they are told otherwise. */
enum { OSU_WINDOW = 64 };

/* Whether the lines hold a result table of the OSU or Intel MPI benchmarks. */
gboolean benchmark_output_detect(char *const *lines);

gboolean benchmark_output_read(Measurements *measurements, char **lines, const char *path,
                               const MeasurementOptions *options, GError **error);

/* Warns where the calls from `first` on, which one benchmark's output gave, hold runs of the same
 * job that disagree. */
void repeated_runs_check(Measurements *measurements, guint first);

gboolean stream_output_detect(char *const *lines);

gboolean stream_output_read(Measurements *measurements, char *const *lines, const char *path,
                            const RunFacts *facts, GError **error);

gboolean measured_table_read(Measurements *measurements, const char *text, const char *path,
                             const MeasurementOptions *options, GError **error);

/* Takes from each line, in place, what stands before the latest match of `heading` on its line. */
void line_prefix_remove(char **lines, const GRegex *heading);

/* The same from the header of a table of measurements on. */
void line_prefix_remove_from_table(char **lines);

/* The network, unless the user told another. */
PairLevel measurements_level(const RunFacts *facts);

void measurements_add_pair(Measurements *measurements, MeasuredPair pair);
void measurements_add_memory(Measurements *measurements, MeasuredMemory memory);
