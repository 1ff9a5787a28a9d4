#include "sim/engines/invocation/benchmark.h"

#include <stdlib.h>

#include "models/support/lists.h"

struct Benchmark {
    const Invocation *call;
    Invocation *barrier;
    int ranks, warm_ups, repeats;
    double *times; /* by repeat, then by rank */
};

Benchmark *benchmark_new(const Setup *setup, const Invocation *invocation, GError **error)
{
    const Case *call = &invocation->call;
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    /* A barrier is timed back to back, so it follows itself. */
    Case barrier = *call;
    if (call->collective != COLL_BARRIER)
        barrier = (Case){COLL_BARRIER, call->loop.barrier, .ranks = call->ranks,
                         .mapping = call->mapping};
    g_autoptr(Benchmark) benchmark = g_new0(Benchmark, 1);
    benchmark->call = invocation;
    benchmark->ranks = call->ranks;
    /* Where ranks finish far apart, the order in which they reach the barrier shapes the next call.
     */
    benchmark->warm_ups = info->rooted || info->prefix != COLL_NO_PREFIX;
    benchmark->repeats = MAX(call->loop.repeats, 1);
    benchmark->times = g_new0(double, (gsize)benchmark->repeats * call->ranks);
    benchmark->barrier = invocation_new(setup, &barrier, error);
    return benchmark->barrier ? g_steal_pointer(&benchmark) : NULL;
}

void benchmark_free(Benchmark *benchmark)
{
    g_clear_pointer(&benchmark->barrier, invocation_free);
    g_free(benchmark->times);
    g_free(benchmark);
}

static double *time_of(const Benchmark *benchmark, int repeat, int rank)
{
    return &benchmark->times[(gsize)repeat * benchmark->ranks + rank];
}

int benchmark_run(Benchmark *benchmark, int rank, void *const buffers[N_BUFFERS], MPI_Datatype type)
{
    int code = MPI_SUCCESS;
    for (int repeat = -benchmark->warm_ups; repeat < benchmark->repeats; repeat++) {
        /* Ranks that start together leave the first barrier much as they entered it. */
        if (repeat >= 0)
            code = invocation_run(benchmark->barrier, rank, buffers, type, MPI_SUM);
        double start = benchmark_clock();
        if (code == MPI_SUCCESS)
            code = invocation_run(benchmark->call, rank, buffers, type, MPI_SUM);
        if (code != MPI_SUCCESS)
            break;
        if (repeat >= 0)
            *time_of(benchmark, repeat, rank) = benchmark_clock() - start;
    }
    return code;
}

static double mean_of_rank(const Benchmark *benchmark, int rank)
{
    double sum = 0;
    for (int repeat = 0; repeat < benchmark->repeats; repeat++)
        sum += *time_of(benchmark, repeat, rank);
    return sum / benchmark->repeats;
}

double benchmark_mean(const Benchmark *benchmark)
{
    double sum = 0;
    for (int rank = 0; rank < benchmark->ranks; rank++)
        sum += mean_of_rank(benchmark, rank);
    return sum / benchmark->ranks;
}

static double largest_mean(const Benchmark *benchmark)
{
    double largest = 0;
    for (int rank = 0; rank < benchmark->ranks; rank++)
        largest = MAX(largest, mean_of_rank(benchmark, rank));
    return largest;
}

static int by_value(const void *a, const void *b)
{
    double one = *(const double *)a, other = *(const double *)b;
    return COMPARE(one, other);
}

static double median_of_slowest(const Benchmark *benchmark)
{
    int n = benchmark->repeats;
    g_autofree double *slowest = g_new0(double, n);
    for (int repeat = 0; repeat < n; repeat++)
        for (int rank = 0; rank < benchmark->ranks; rank++)
            slowest[repeat] = MAX(slowest[repeat], *time_of(benchmark, repeat, rank));
    qsort(slowest, n, sizeof *slowest, by_value);
    return (slowest[(n - 1) / 2] + slowest[n / 2]) / 2;
}

double benchmark_reported(const Benchmark *benchmark)
{
    TimingMethod method = benchmark->call->call.loop.method;
    return method == METHOD_OSU   ? benchmark_mean(benchmark)
           : method == METHOD_IMB ? largest_mean(benchmark)
                                  : median_of_slowest(benchmark);
}
