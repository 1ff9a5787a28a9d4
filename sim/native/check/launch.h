/* One job of ranks that make a list of calls, and how it ended. */
#pragma once

#include "sim/native/check/call.h"

/* The ranks run `collsim-bench check-rank RANKS SECONDS ROUNDS CALL,CALL...`. They write lines that
 * start with the mark and one of these words. All but "ready" and "passed" end the job. */
#define LAUNCH_COMMAND "check-rank"
#define LAUNCH_MARK "@collsim "

typedef enum { FAULT_NONE, FAULT_WRONG, FAULT_ERROR, FAULT_CRASH, FAULT_HANG, N_FAULTS } Fault;
extern const char *const fault_names[N_FAULTS];

enum { LAUNCH_MOST_CALLS = 2000 };

typedef struct {
    GStrv command; /* it takes -n RANKS and a program after it */
    int timeout;   /* seconds for a call */
    guint launches;
} Launcher;

typedef struct {
    Fault fault;
    guint passed;       /* calls before the fault; all of them if it came at the end */
    const char *detail; /* interned */
} Ending;

/* `calls` have the same ranks, which get the NAME=VALUE words of `environment`. Each is made
 * `rounds` times. Fails if the ranks do not start. */
gboolean launch_calls(Launcher *launcher, char *const *environment, const LiveCall *calls,
                      guint n_calls, int rounds, Ending *ending, GError **error);
