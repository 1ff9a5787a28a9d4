/* Textbook LogGP against finish times that LogGOPSim gave for the same schedules. */
#include <stdio.h>

#include "sim/engines/loggp/network.h"

typedef struct {
    char pattern[32];
    int ranks, bytes, L, o, g, G, O, S;
    gint64 finish;
    void *buffer;
} Reference;

static void send_to(const Reference *row, int to)
{
    MPI_Send(row->buffer, row->bytes, MPI_BYTE, to, 0, MPI_COMM_WORLD);
}

static void receive_from(const Reference *row, int from)
{
    MPI_Recv(row->buffer, row->bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void exchange(const Reference *row, int to, int from)
{
    MPI_Sendrecv(row->buffer, row->bytes, MPI_BYTE, to % row->ranks, 0, row->buffer, row->bytes,
                 MPI_BYTE, (from + row->ranks) % row->ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void fan(const Reference *row, int rank, gboolean outwards)
{
    for (int other = 1; other < row->ranks; other++) {
        if (rank == (outwards ? 0 : other))
            send_to(row, outwards ? other : 0);
        if (rank == (outwards ? other : 0))
            receive_from(row, outwards ? 0 : other);
    }
}

static void binomial_bcast(const Reference *row, int rank)
{
    int lowest = rank > 0 ? rank & -rank : 1 << g_bit_storage(row->ranks - 1);
    if (rank > 0)
        receive_from(row, rank - lowest);
    for (int distance = lowest / 2; distance > 0; distance /= 2) {
        if (rank + distance < row->ranks)
            send_to(row, rank + distance);
    }
}

static void recursive_doubling(const Reference *row, int rank)
{
    int core = 1 << (g_bit_storage(row->ranks) - 1), extra = row->ranks - core;
    gboolean folded = rank < 2 * extra;
    if (folded && rank % 2 == 0) {
        send_to(row, rank + 1);
        receive_from(row, rank + 1);
        return;
    }
    if (folded)
        receive_from(row, rank - 1);
    for (int distance = 1; distance < core; distance *= 2) {
        int place = (folded ? rank / 2 : rank - extra) ^ distance;
        int peer = place < extra ? 2 * place + 1 : place + extra;
        exchange(row, peer, peer);
    }
    if (folded)
        send_to(row, rank - 1);
}

static gboolean is(const Reference *row, const char *pattern)
{
    return g_str_equal(row->pattern, pattern);
}

static void run_pattern(int rank, const Payload *payload, void *data)
{
    Reference *row = data;
    row->buffer = payload_buffer(payload, 0);
    if (is(row, "ping") || is(row, "pingpong") || is(row, "fan_out"))
        fan(row, rank, TRUE);
    if (is(row, "pingpong") || is(row, "fan_in"))
        fan(row, rank, FALSE);
    if (is(row, "binomial_bcast"))
        binomial_bcast(row, rank);
    if (is(row, "recursive_doubling"))
        recursive_doubling(row, rank);
    for (int distance = 1; is(row, "dissemination") && distance < row->ranks; distance *= 2)
        exchange(row, rank + distance, rank - distance);
    for (int step = 1; is(row, "ring") && step < row->ranks; step++)
        exchange(row, rank + 1, rank - 1);
}

static Ticks simulate(Reference *row)
{
    LoggpOverhead o = {.fixed = row->o * 1e-9};
    LoggpSegment segment = {0, row->L * 1e-9, row->g * 1e-9, row->G * 1e-9, o, o, o};
    LoggpModel model = {.inter_node = {LOGGP_SERIAL, .n_segments = 1, .segments = {segment}},
                        .eager_limit = LOGGP_NO_EAGER_LIMIT};
    TimedRun run = {.network = &loggp_network,
                    .model = &model,
                    .ranks = row->ranks,
                    .run_rank = run_pattern,
                    .data = row,
                    .buffer_bytes = row->bytes};
    g_autoptr(TimedResult) result = timed_simulate(&run, NULL);
    g_assert_cmpint(result->outcome.end, ==, RUN_FINISHED);
    return result->time;
}

/* In these LogGOPSim holds the receiver's processor for a whole transfer, which LogGP does not. */
static gboolean differs_by_design(const Reference *row)
{
    return row->bytes == 1024 &&
           (is(row, "fan_in") || (is(row, "recursive_doubling") && row->ranks == 6));
}

static void test_reference_rows(void)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "data/loggopsim.csv", NULL),
                                      &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    int agreeing = 0;
    for (char **line = lines + 1; *line; line++) {
        Reference row;
        g_assert_cmpint(sscanf(*line, "%31[^,],%d,%d,%d,%d,%d,%d,%d,%d,%" G_GINT64_FORMAT,
                               row.pattern, &row.ranks, &row.bytes, &row.L, &row.o, &row.g, &row.G,
                               &row.O, &row.S, &row.finish),
                        ==, 10);
        if (row.O != 0 || row.bytes > row.S || differs_by_design(&row))
            continue;
        g_test_message("%s", *line);
        g_assert_cmpint(simulate(&row), ==, 1000 * row.finish);
        agreeing++;
    }
    g_assert_cmpint(agreeing, ==, 23);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/loggp/loggopsim", test_reference_rows);
    return g_test_run();
}
