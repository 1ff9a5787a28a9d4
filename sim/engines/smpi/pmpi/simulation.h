/* One SMPI simulation. SimGrid runs only once per process, so call it under worker_isolate(). */
#pragma once

#include <mpi.h>
#include <simgrid/forward.h>

#include "sim/case/setup.h"
#include "sim/engines/common/clock_spin.h"
#include "sim/engines/common/payload.h"
#include "sim/engines/machine/platform_file.h"
#include "sim/engines/smpi/resources/card.h"
#include "sim/engines/smpi/resources/core.h"

typedef struct Simulation Simulation;
typedef struct Recorder Recorder;

typedef struct {
    Simulation *simulation;
    int rank, node;
    sg_host_t host;
    HostRates rates;
    MPI_Comm world;   /* carries all point-to-point messages; see make_world() */
    gboolean running; /* inside `rank_main` */
    gboolean finished;
    const void *stack_top; /* while a check runs its algorithm; else NULL */
    const char *last_call; /* where it is stuck, if it is */
    int last_peer;
    GQueue active;             /* of Operation: what it has yet to wait for */
    GQueue posted, unexpected; /* of Operation: unmatched receives, and messages for it */
    GQueue spare_wire_tags;    /* see matching.h */
    int wire_tags;
    struct {
        double free_at, entered_at, overhead;
    } queue;    /* see send_queue.h */
    double end; /* when it returned, in seconds */
    ClockSpin clock;
    gint64 sends, unwanted_sends; /* see endless_sends.h */

    /* Only with the node model. */
    int socket;
    Card *card;
    Core core;
    Signal progress; /* one of its operations has become ready */
    gint64 failed_polls;
} SimulatedRank;

struct Simulation {
    /* Set by the caller. All ranks enter `rank_main` at one instant, with MPI ready. */
    int ranks;
    Mapping mapping;
    gboolean is_backwards; /* the mapping numbers the ranks from the last */
    void (*rank_main)(int rank, void *data);
    void *data;
    Payload *payload;     /* NULL: all data is real, and local work is free */
    Recorder *recorder;   /* NULL unless a timeline is wanted */
    gboolean synchronous; /* no send completes before it is matched; may change between cases */
    gboolean has_node;    /* time it as docs/node.md says; needs a payload */

    /* Results. */
    SimulatedRank *of_rank;
    double start, end;      /* in seconds: the common entry and the last return */
    int error_class;        /* of the first point-to-point call that failed, or MPI_SUCCESS */
    char *failure;          /* that failure in words, or else a deadlock; NULL if all went well */
    gint64 transfers;       /* on the links; counted only with a node or a loaded function */
    gboolean bypassed_node; /* SMPI sent messages of its own, which know of no node */
};

/* The machine must have the hosts: see pool_check_ranks(). */
void simulation_run(Simulation *simulation, const Setup *setup);

/* The calling rank, while it is inside `rank_main`; else NULL. */
SimulatedRank *simulation_self(void);

/* Waits for all ranks without messages or time. */
void simulation_gather(void);

/* Around an MPI call that may wait for `peer`, which is negative if unknown. */
SimulatedRank *simulation_enter(const char *call, int peer);
int simulation_leave(SimulatedRank *self, int code);

/* The body of an MPI function that `call` does the work of. */
#define SIMULATION_CALL(call)                                                                      \
    (simulation_enter(__func__, -1), simulation_leave(simulation_self(), call))

/* Fails the simulation for this reason, unless it has failed before, and never resumes the rank. */
void simulation_stop_endless(SimulatedRank *self, const char *evidence);

/* Records that `call` returned `code`, if that is the first error. Returns `code`. */
int simulation_note_result(SimulatedRank *self, const char *call, int code);
