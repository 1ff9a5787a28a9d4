/* How the parts of a check with real data report what they find. */
#pragma once

#include <setjmp.h>

#include "sim/engines/smpi/pmpi/simulation.h"
#include "sim/findings/findings.h"

enum { PLACE_FRAMES = 12 };

/* A backtrace, kept in case a finding needs it. */
typedef struct {
    void *frames[PLACE_FRAMES];
    int length;
} Place;

/* check_stop() jumps to `way_out`. Without `keeps_places`, check_place() is free and empty. */
void check_report_begin(Findings *findings, gboolean keeps_places, sigjmp_buf *way_out);

Findings *check_findings(void);

Place check_place(void);

/* A mark for a message. These texts live as long as the process. */
const char *check_mark(const Place *place);
const char *check_here(void);

/* Adds a finding that names the running rank and its line. */
#define CHECK_FIND(kind, format, ...)                                                              \
    FINDINGS_ADD(check_findings(), kind, "rank %d at %s " format, simulation_self()->rank,         \
                 check_here(), __VA_ARGS__)

/* Abandons the simulation, after a finding from which it cannot go on. */
G_NORETURN void check_stop(void);
