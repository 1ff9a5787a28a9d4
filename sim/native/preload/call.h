/* One collective call of the program. */
#pragma once

#include "algorithms/base/arguments.h"
#include "sim/native/preload/team.h"

typedef struct {
    CollCollective collective;
    CollArguments given;
    bool clipped; /* a count or a displacement in a list did not fit an int */
    PreloadTeam *team;
    double start;
} PreloadCall;

/* In a gatherv, a scatterv or an alltoallv, a rank may know only its own blocks. */
static inline bool preload_all_know_size(CollCollective collective)
{
    return !coll_collectives[collective].has_displs || collective == COLL_ALLGATHERV;
}

/* Runs the call and sets `code` if the table has an algorithm for it. All ranks answer alike. */
bool preload_serve(PreloadCall *call, int *code);

/* After the call has run, either way. Returns `code`. */
int preload_finish(const PreloadCall *call, int code);
