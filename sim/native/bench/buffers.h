/* One rank's buffers for a case: filled with numbers that follow from rank and index alone, so that
 * each rank can work out what it must end with. */
#pragma once

#include <mpi.h>

#include "sim/case/expectation.h"

typedef struct {
    Case call;
    int rank;
    Layout layout;
    BufferRole in_place; /* on this rank */
    void *data[N_BUFFERS];
    gint64 count[N_BUFFERS];
} BenchBuffers;

MPI_Datatype bench_mpi_type(CaseType type);

/* Collective. FALSE on every rank if any lacks the memory, of which it may take 1 / `sharers`. */
gboolean bench_buffers_init(BenchBuffers *buffers, const Case *call, MPI_Comm comm, int sharers);
void bench_buffers_clear(BenchBuffers *buffers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BenchBuffers, bench_buffers_clear)

/* After one call: the first wrong element on this rank, in words, or NULL. */
char *bench_buffers_verify(const BenchBuffers *buffers);

/* Zeros can be summed in place any number of times. */
void bench_buffers_zero(BenchBuffers *buffers);
