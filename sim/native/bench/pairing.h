/* Which ranks of the job can be paired at each level, from where they really run. */
#pragma once

#include "models/calibration/measurements.h"
#include "sim/native/lib/session.h"

typedef struct {
    /* Of int: ranks, each followed by its partner. No rank is in two pairs of a level. Those of
     * the network join two nodes; the others lie on one node, or on one socket. */
    GArray *members[N_LEVELS];
    GArray *fullest_node; /* its ranks */
    gboolean unbound;     /* some rank may move between sockets, so they are not told apart */
} BenchPairing;

/* Collective over MPI_COMM_WORLD. */
void bench_pairing_init(BenchPairing *pairing, const CollSession *world);
void bench_pairing_clear(BenchPairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BenchPairing, bench_pairing_clear)
