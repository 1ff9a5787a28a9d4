/* The readers of benchmarks' output. Each expected figure is worked out from the sample by hand. */
#include <glib/gstdio.h>
#include <string.h>

#include "models/calibration/measurements.h"

#define IMB_TIMES " #bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n"
#define IMB_TIME " #bytes #repetitions t[usec] Mbytes/sec\n"
#define OSU(test) "# OSU MPI " test " Test v7.3\n"
#define OSU_TIMES "# Size   Avg Latency(us)\n"
#define MBW_MR                                                                                     \
    OSU("Multiple Bandwidth / Message Rate")                                                       \
    "# [ pairs: 8 ] [ window size: 32 ]\n# Size MB/s Messages/s\n1000 4000.00 4000000.00\n"
#define MULTI_PINGPONG(partner)                                                                    \
    "# Benchmarking Multi-PingPong\n# ( 4 groups of 2 processes each running simultaneous )\n# "   \
    "Group  0:    0    " partner "\n"
#define RING(test, ranks)                                                                          \
    "# Benchmarking " test "\n# #processes = " ranks "\n" IMB_TIMES "64 10 4 6 5\n"
#define SCATTERED(release)                                                                         \
    "# Intel(R) MPI Benchmarks " release ", MPI-1 part\n" RING("Reduce_scatter", "4")
#define STREAM(setting)                                                                            \
    "This system uses 8 bytes per array element.\nArray size = 1000000 (elements), Offset = 0 "    \
    "(elements)\n" setting "Function    Best Rate MB/s  Avg time\nCopy:  8000.0  0.1\nScale: 1.0 " \
    "0.1\nAdd:  9000.0  0.1\n"
#define JOB ":ranks=4,ppn=2,algorithm=ring"

typedef struct {
    const char *name, *text, *facts;
    const char *rows; /* as describe() has them */
    const char *said; /* part of the error or of a warning; NULL if there is none */
} Example;

static const Example EXAMPLES[] = {
    {"bibw", OSU("Bi-Directional Bandwidth") "# Size Bi-Bandwidth (MB/s)\n1000 500\n", "",
     "exchange network 1x64 1000B 4us;", NULL},
    {"mbw_mr", MBW_MR, "", "stream network 8x32 1000B 2us;", "taken to join two nodes"},
    {"mbw_mr-four-nodes", MBW_MR, ":nodes=4", "stream network 4x32 1000B 2us;", NULL},
    {"mbw_mr-one-node", MBW_MR, ":ppn=16", "", "--level"},
    {"mbw_mr-level", MBW_MR, ":level=node", "stream node 8x32 1000B 2us;", NULL},
    {"mbw_mr-varied",
     OSU("Multiple Bandwidth / Message Rate") "# [ pairs: 8 ] [ window size: varied ]\n# 1 2\n8 "
                                              "1.5 2.5\n",
     "", "", "has no results"},
    {"multi_lat-untold", OSU("Multi Latency") OSU_TIMES "8 3\n", "", "", "--ranks"},
    {"multi_lat", OSU("Multi Latency") OSU_TIMES "8 3\n", ":ranks=12,ppn=6",
     "pingpong network 6x1 8B 3us;", NULL},
    {"multi_lat-launched",
     "$ mpirun -n 12 -ppn 6 osu_multi_lat\n" OSU("Multi Latency") OSU_TIMES "8 3\n", "", "",
     "--ranks"},
    {"one-sided", "# OSU MPI_Put Latency Test v7.3\n" OSU_TIMES "8 3\n", "", "", "MPI_Put"},
    {"non-blocking", OSU("Non-blocking Allreduce Latency") "# Size Overall(us)\n8 3\n", JOB, "",
     "Non-blocking"},
    {"gpu", "# OSU MPI-CUDA Latency Test v5.8\n" OSU_TIMES "8 3\n", "",
     "pingpong network 1x1 8B 3us;", "GPU"},
    {"gpu-build-on-host",
     "# OSU MPI-CUDA Latency Test v5.8\n# Send Buffer on HOST (H) and Receive Buffer on HOST "
     "(H)\n" OSU_TIMES "8 3\n",
     "", "pingpong network 1x1 8B 3us;", NULL},
    {"derived-type",
     OSU("Latency") "# Size Avg Latency(us) P50 Tail Lat(us) Transmit Size\n1024 3 2 256\n", "",
     "pingpong network 1x1 256B 3us;", "derived datatype"},
    {"validation",
     OSU("Gather Latency") "# Size Avg Latency(us) Min Latency(us) Max Latency(us) Iterations "
                           "Validation\n4 3 1 9 100 Pass\n8 4 1 9 100 Fail\n",
     JOB, "gather ring osu 4/2 4B char 3us;", ":4: left out, as it failed validation"},
    {"datatypes",
     OSU("Allreduce Latency") "# Datatype: MPI_INT.\n" OSU_TIMES "4 3\n" OSU_TIMES
                              "# Datatype: MPI_FLOAT.\n4 5\n",
     JOB, "allreduce ring osu 4/2 4B int 3us;allreduce ring osu 4/2 4B float 5us;", NULL},
    {"barrier", OSU("Barrier Latency") "# Avg Latency(us)\n  2.5\n17\n", ":nodes=2,ppn=3,library=x",
     "barrier default:x osu 6/3 0B char 2.5us;", NULL},
    {"pasted", "OSU MPI Broadcast Latency Test v5.5\nSize Avg Latency(us)\n8 3\n", JOB,
     "bcast ring osu 4/2 8B char 3us;", NULL},
    {"no-ranks", OSU("Reduce Latency") OSU_TIMES "8 3\n", "", "", "--ranks"},
    {"no-ppn", OSU("Reduce Latency") OSU_TIMES "8 3\n", ":ranks=4", "", "--ppn"},
    {"no-algorithm", OSU("Reduce Latency") OSU_TIMES "8 3\n", ":ranks=4,nodes=2", "", "--library"},
    {"unknown-fact", "", ":rank=4", "", "'rank' is not one of"},
    {"bad-fact", "", ":ppn=0", "", "whole number"},
    {"facts-disagree", "", ":ranks=8,ppn=2,nodes=3", "", "are not 3 nodes"},
    {"osu-vector", OSU("Reduce_scatter Latency") OSU_TIMES "8 2\n64 3\n", JOB,
     "reduce_scatter ring osu 4/2 16B float 3us;", "fewer elements than ranks"},
    {"imb-vector", SCATTERED("2018 Update 1"), JOB, "reduce_scatter ring imb 4/2 16B float 6us;",
     NULL},
    {"imb-block", SCATTERED("2021.3"), JOB, "reduce_scatter ring imb 4/2 64B float 6us;", NULL},
    {"imb-counts",
     "# Benchmarking Bcast\n# #processes = 2\n# ( 6 additional processes waiting in "
     "MPI_Barrier)\n" IMB_TIMES "0 9 1 1 1\n8 9 1 3 2\n" RING("Bcast", "8"),
     ":nodes=2,algorithm=ring", "bcast ring imb 2/2 8B char 3us;bcast ring imb 8/4 64B char 6us;",
     NULL},
    {"imb-barrier",
     "# Benchmarking Barrier\n# #processes = 4\n #repetitions t_min[usec] t_max[usec] "
     "t_avg[usec]\n 1000 1 3 2\n",
     JOB, "barrier ring imb 4/2 0B char 3us;", NULL},
    {"imb-defects",
     "# Benchmarking PingPong\n #bytes #repetitions t[usec] Mbytes/sec defects\n4 9 2 2 0.00\n8 9 "
     "2 4 0.50\n",
     "", "pingpong network 1x1 4B 2us;", "failed validation"},
    {"imb-idle",
     "# Benchmarking PingPong\n# #processes = 2\n# ( 6 additional processes waiting in "
     "MPI_Barrier)\n" IMB_TIME "8 9 2 4\n",
     ":ppn=4", "pingpong socket 1x1 8B 2us;", "share a socket"},
    {"multi-untold", MULTI_PINGPONG("1") IMB_TIMES "8 9 1 3 2\n", "", "", "--level"},
    {"multi-cyclic", MULTI_PINGPONG("1") IMB_TIMES "8 9 1 3 2\n", ":ppn=4,placement=cyclic",
     "pingpong network 4x1 8B 3us;", NULL},
    {"multi-by-group", MULTI_PINGPONG("4") " Group" IMB_TIME "\n0 8 9 2 4\n1 8 9 3 4\n", ":ppn=4",
     "pingpong network 4x1 8B 2us;pingpong network 4x1 8B 3us;", NULL},
    {"multi-collective",
     "# Benchmarking Multi-Bcast\n# ( 2 groups of 2 processes each running simultaneous )\n# Group "
     "0: 0 1\n" IMB_TIMES "8 9 1 3 2\n",
     ":ppn=4,algorithm=ring", "", "groups that shared nodes"},
    {"sendrecv", RING("Sendrecv", "2"), "", "exchange network 1x1 64B 6us;", NULL},
    {"exchange", RING("Exchange", "8"), ":ppn=1", "exchange network 1x2 64B 3us;", NULL},
    {"mixed-ring", RING("Sendrecv", "8"), ":ppn=4", "", "no single level"},
    {"biband",
     "# Benchmarking Biband\n# #processes = 4\n #bytes #repetitions Mbytes/sec Msg/sec\n0 9 0.00 "
     "99\n1000 9 2000 2000000\n",
     ":ppn=2", "exchange network 2x64 1000B 2us;", NULL},
    {"stream",
     STREAM("Number of Threads requested = 8\nNumber of Threads counted = 4\n")
         STREAM("Number of Threads counted = 1\n") "Failed Validation on array a[]\n",
     "", "copy 4 2e+06B 4GB/s;reduce 4 2e+06B 3GB/s;", "failed validation"},
    {"stream-serial", STREAM(""), "", "", "cores=N"},
    {"stream-mpi", STREAM("Data is distributed across 8 MPI ranks\n"), ":nodes=2",
     "copy 4 1e+06B 2GB/s;reduce 4 1e+06B 1.5GB/s;", NULL},
    {"pair-table", "level,pairs,bytes,time_us\nnode,5,8,2\n", "", "pingpong node 5x1 8B 2us;",
     NULL},
    {"empty-level", "level,pairs,bytes,time_us\n,5,8,2\n", "", "", ":2: the level is empty"},
    {"unknown-heading",
     OSU("Latency") OSU_TIMES
     "8 3\n" OSU("Non-blocking Gather Latency") "# Size Overall(us)\n8 9\n",
     "", "pingpong network 1x1 8B 3us;", "not used: Non-blocking Gather"},
    {"bad-level", "level,pairs,bytes,time_us\nrack,5,8,2\n", "", "", ":2: the level 'rack'"},
    {"bad-method", "collective,algorithm,ranks,bytes,time_us,method\nbcast,ring,2,8,2,mine\n", "",
     "", ":2: the method 'mine'"},
    {"told-table", "bytes,time_us\n8,2\n", JOB ",collective=scan", "scan ring none 4/2 8B - 2us;",
     NULL},
};

static char *describe(const Measurements *all)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < all->pairs->len; i++) {
        MeasuredPair pair = g_array_index(all->pairs, MeasuredPair, i);
        g_string_append_printf(text, "%s %s %dx%d %gB %gus;", pair_kind_names[pair.kind],
                               pair_level_names[pair.level], pair.pairs, pair.window, pair.bytes,
                               pair.seconds * 1e6);
    }
    for (guint i = 0; i < all->memory->len; i++) {
        MeasuredMemory row = g_array_index(all->memory, MeasuredMemory, i);
        g_string_append_printf(text, "%s %d %gB %gGB/s;",
                               row.kind == MEMORY_COPY ? "copy" : "reduce", row.cores, row.bytes,
                               row.rate / 1e9);
    }
    for (guint i = 0; i < all->calls->len; i++) {
        MeasuredCall call = g_array_index(all->calls, MeasuredCall, i);
        g_string_append_printf(text, "%s %s %s %d/%d %dB %s %gus;", call.collective, call.algorithm,
                               timing_method_names[call.method], call.ranks, call.ranks_per_node,
                               (int)call.bytes, call.type ? call.type : "-", call.seconds * 1e6);
    }
    return g_string_free(text, FALSE);
}

static void test_example(gconstpointer data)
{
    const Example *example = data;
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_file_set_contents_full(path, example->text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_autofree char *argument = g_strconcat(path, example->facts, NULL);
    g_autoptr(Measurements) all = measurements_new();
    g_autoptr(GError) error = NULL;
    gboolean accepted = measurements_read(all, argument, &(MeasurementOptions){0}, &error);
    g_unlink(path);

    g_autofree char *rows = describe(all);
    const char *said =
        error ? error->message : (all->warnings->len ? all->warnings->pdata[0] : NULL);
    g_assert_cmpstr(rows, ==, example->rows);
    g_assert_cmpint(accepted, ==, *rows != '\0');
    if (!said || !example->said || !strstr(said, example->said))
        g_assert_cmpstr(said, ==, example->said);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (guint i = 0; i < G_N_ELEMENTS(EXAMPLES); i++) {
        g_autofree char *name = g_strconcat("/benchmark-output/", EXAMPLES[i].name, NULL);
        g_test_add_data_func(name, &EXAMPLES[i], test_example);
    }
    return g_test_run();
}
