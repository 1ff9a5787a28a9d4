#include "sim/native/bench/clock.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <sched.h>
#include <time.h>

enum { FEWEST = 5, MOST = 100, CLOCK_READINGS = 8, REST_MICROSECONDS = 1000 };

/* In seconds. The lead is how long before a start it is announced. */
static const double budget = 0.5, resynchronise_after = 0.1;
static const double shortest_lead = 20e-6, longest_lead = 5e-3, spin_within = 200e-6;

/* Unlike MPI_Wtime(), this has one origin for all ranks of a node. */
static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void tell_time(MPI_Comm comm, int peer, double offset)
{
    for (int i = 0; i < CLOCK_READINGS; i++) {
        MPI_Recv(NULL, 0, MPI_BYTE, peer, 0, comm, MPI_STATUS_IGNORE);
        double time = now() + offset;
        MPI_Send(&time, 1, MPI_DOUBLE, peer, 0, comm);
    }
}

/* Each answer was read between question and receipt, which bounds the offset. If 0 is within all
 * the bounds, the clocks are the same one. */
static double ask_offset(MPI_Comm comm, int peer)
{
    double lowest = -INFINITY, highest = INFINITY;
    for (int i = 0; i < CLOCK_READINGS; i++) {
        double asked = now(), answer;
        MPI_Sendrecv(NULL, 0, MPI_BYTE, peer, 0, &answer, 1, MPI_DOUBLE, peer, 0, comm,
                     MPI_STATUS_IGNORE);
        lowest = fmax(lowest, answer - now());
        highest = fmin(highest, answer - asked);
    }
    return lowest <= 0 && highest >= 0 ? 0 : (lowest + highest) / 2;
}

/* What to add to this rank's clock to get rank 0's, passed down a binomial tree. */
static double synchronise(MPI_Comm comm)
{
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    double offset = 0;
    for (int known = 1; known < ranks; known *= 2) {
        if (rank < known && rank + known < ranks)
            tell_time(comm, rank + known, offset);
        else if (rank >= known && rank < 2 * known)
            offset = ask_offset(comm, rank - known);
    }
    return offset;
}

/* Of each, the largest over all ranks counts. */
typedef struct {
    double elapsed, lateness, time;
} Report;

static Report agree(MPI_Comm comm, Report report, double offset)
{
    report.time = now() + offset;
    MPI_Allreduce(MPI_IN_PLACE, &report, sizeof(report) / sizeof(double), MPI_DOUBLE, MPI_MAX,
                  comm);
    return report;
}

static Report call_at(double start, void (*call)(gpointer), gpointer data)
{
    double lateness = now() - start;
    while (now() < start - spin_within)
        sched_yield();
    while (now() < start)
        continue;
    call(data);
    return (Report){now() - start, lateness, 0};
}

static gboolean wants_more(guint done, int repetitions, double spent)
{
    if (repetitions > 0)
        return done < (guint)repetitions;
    return done < FEWEST || (done < MOST && spent < budget);
}

BenchTimes bench_time(MPI_Comm comm, int repetitions, void (*call)(gpointer), gpointer data)
{
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(double));
    BenchTimes times = {0};
    call(data);
    double offset = synchronise(comm), lead = shortest_lead;
    Report report = agree(comm, (Report){0}, offset);
    double began = report.time, synchronised = began;

    while (wants_more(samples->len, repetitions, report.time - began)) {
        report = agree(comm, call_at(report.time + lead - offset, call, data), offset);
        if (report.lateness > 0 && lead < longest_lead) {
            lead *= 4;
        } else {
            times.late += report.lateness > 0;
            g_array_append_val(samples, report.elapsed);
        }
        if (report.time - synchronised > resynchronise_after) {
            offset = synchronise(comm);
            report = agree(comm, report, offset);
            synchronised = report.time;
        }
    }
    double *seconds = &g_array_index(samples, double, 0);
    gsl_stats_minmax(&times.min, &times.max, seconds, 1, samples->len);
    times.median = gsl_stats_median(seconds, 1, samples->len);
    times.repetitions = (int)samples->len;
    return times;
}

void bench_rest(MPI_Comm comm)
{
    MPI_Request request;
    MPI_Ibarrier(comm, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        g_usleep(REST_MICROSECONDS);
}
