/* Timing a call on many ranks, from one moment at which all start to the last one's return. */
#pragma once

#include <glib.h>
#include <mpi.h>

typedef struct {
    double median, min, max; /* seconds */
    int repetitions;
    int late; /* of them, those that a rank could not start on time */
} BenchTimes;

/* Collective, with the same result on every rank. 0 `repetitions` makes as many as fit the time. */
BenchTimes bench_time(MPI_Comm comm, int repetitions, void (*call)(gpointer), gpointer data);

/* A barrier in which ranks sleep, so as not to disturb those that are being timed. */
void bench_rest(MPI_Comm comm);
