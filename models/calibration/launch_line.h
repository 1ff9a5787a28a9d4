/* The command that started one of OSU's benchmarks, where a pasted session or a trace shows it. */
#pragma once

#include "models/calibration/measurements.h"

typedef struct {
    int line;            /* 0 if there is no such command */
    const char *program; /* interned, without "osu_" */
    int ranks, ppn;      /* 0 where it does not plainly say */
} LaunchLine;

/* FALSE if `text` is no such command. */
gboolean launch_line_read(const char *text, int line, LaunchLine *launch);

/* Warns where it contradicts the `facts` that the user told. */
void launch_line_check(const LaunchLine *launch, const char *path, const RunFacts *facts,
                       Measurements *measurements);
