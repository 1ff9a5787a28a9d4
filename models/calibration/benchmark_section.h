/* One table of the OSU or Intel MPI benchmarks, and what its rows mean. */
#pragma once

#include "models/calibration/launch_line.h"

/* What the lines above a table said. Numbers are 0 where they said nothing. */
typedef struct {
    const char *path;
    int line;
    TimingMethod suite;          /* METHOD_OSU or METHOD_IMB */
    const char *title;           /* interned; empty if there was none */
    const char *type, *red_type; /* interned or NULL; the second is IMB's for reductions */
    int imb_release;             /* 20191 for "2019 Update 1" */
    int processes, groups, idle; /* IMB: ranks in a group; groups at once; ranks in none */
    int stride;                  /* IMB: from one rank of a group to the next; 0 under -map */
    int pairs, window;           /* osu_mbw_mr */
    gboolean has_bandwidth_only; /* the rows give MB/s, and no time */
    LaunchLine launch;
} BenchmarkSection;

typedef struct {
    int line;
    gint64 bytes;
    double seconds; /* OSU's mean, IMB's t_max, or the bytes over the table's bandwidth */
} BenchmarkRow;

typedef enum {
    SECTION_USED,
    SECTION_UNKNOWN, /* a benchmark of something that collsim does not simulate */
    SECTION_UNUSABLE,
    SECTION_UNTOLD /* the user must say more about the run */
} SectionOutcome;

/* Adds `rows`, of BenchmarkRow. The last two outcomes set `reason`. */
SectionOutcome benchmark_section_add(Measurements *measurements, const BenchmarkSection *section,
                                     const GArray *rows, const RunFacts *facts, char **reason);
