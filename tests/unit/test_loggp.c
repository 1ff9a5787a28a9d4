/* The loggp engine against times worked out by hand from docs/timing-models.md, in nanoseconds. */
#include <stdio.h>

#include "sim/engines/loggp/network.h"
#include "sim/engines/runtime/arithmetic.h"
#include "sim/timeline/critical_path.h"

#define NS 1e-9
#define WORLD MPI_COMM_WORLD

enum { L = 1000, O_SEND = 100, O_RECEIVE = 30, GAP = 50, MAX_RANKS = 8 };

/* A byte takes 1 ns. */
static LoggpModel plain_model(LoggpSharing sharing)
{
    LoggpOverhead send = {.fixed = O_SEND * NS};
    LoggpSegment segment = {0, L * NS, GAP * NS, NS, send, send, {.fixed = O_RECEIVE * NS}};
    return (LoggpModel){.inter_node = {sharing, .n_segments = 1, .segments = {segment}},
                        .eager_limit = LOGGP_NO_EAGER_LIMIT,
                        .reduce_per_byte = NS,
                        .copy_per_byte = 2 * NS};
}

/* Each rank's script is words such as "send:1:500": a verb, a peer and a size. */
static void act(const char *word, void *buffer, MPI_Request *requests, int *count)
{
    char verb[8];
    int peer = 0, bytes = G_MAXINT, index;
    g_assert_cmpint(sscanf(word, "%7[a-z]:%d:%d", verb, &peer, &bytes), >, 0);
    if (g_str_equal(verb, "send"))
        MPI_Send(buffer, bytes, MPI_BYTE, peer, 0, WORLD);
    else if (g_str_equal(verb, "ssend"))
        MPI_Ssend(buffer, bytes, MPI_BYTE, peer, 0, WORLD);
    else if (g_str_equal(verb, "isend"))
        MPI_Isend(buffer, bytes, MPI_BYTE, peer, 0, WORLD, &requests[(*count)++]);
    else if (g_str_equal(verb, "recv"))
        MPI_Recv(buffer, bytes, MPI_BYTE, peer < 0 ? MPI_ANY_SOURCE : peer, 0, WORLD, NULL);
    else if (g_str_equal(verb, "irecv"))
        MPI_Irecv(buffer, bytes, MPI_BYTE, peer, 0, WORLD, &requests[(*count)++]);
    else if (g_str_equal(verb, "waitall"))
        MPI_Waitall(*count, requests, MPI_STATUSES_IGNORE);
    else if (g_str_equal(verb, "waitany"))
        MPI_Waitany(*count, requests, &index, MPI_STATUS_IGNORE);
    else
        MPI_Reduce_local(buffer, buffer, bytes, MPI_BYTE, MPI_BOR);
}

static void run_script(int rank, const Payload *payload, void *scripts)
{
    MPI_Request requests[MAX_RANKS];
    int count = 0;
    for (const char *at = ((char **)scripts)[rank]; *(at += strspn(at, " "));) {
        char word[32];
        g_strlcpy(word, at, MIN(strcspn(at, " ") + 1, sizeof word));
        at += strlen(word);
        act(word, payload_buffer(payload, 0), requests, &count);
    }
}

/* Ranks' scripts are separated by "|". `nodes` may be NULL. */
static TimedResult *simulate(const LoggpModel *model, const char *program, const int *nodes)
{
    g_auto(GStrv) scripts = g_strsplit(program, "|", -1);
    int ranks = (int)g_strv_length(scripts);
    CollNodeMap *map = nodes ? coll_node_map_new(ranks, nodes) : NULL;
    TimedRun run = {&loggp_network,    model,           ranks, map, run_script, scripts,
                    .buffer_bytes = 1, .timeline = TRUE};
    TimedResult *result = timed_simulate(&run, NULL);
    g_clear_pointer(&map, coll_node_map_free);
    return result;
}

static gint64 time_on_nodes(const LoggpModel *model, const char *program, const int *nodes)
{
    g_autoptr(TimedResult) result = simulate(model, program, nodes);
    g_assert_cmpstr(result->outcome.message, ==, "");
    g_assert_cmpint(result->time % 1000, ==, 0);
    return result->time / 1000;
}

#define ASSERT_TIME(model, program, ns)                                                            \
    g_assert_cmpint(time_on_nodes(&(model), program, NULL), ==, ns)

static const char fan_out[] = "isend:1:501 isend:2:501 waitall|recv:0|recv:0";
static const char fan_in[] = "irecv:1 irecv:2 waitall|send:0:501|send:0:501";

static void test_links(void)
{
    LoggpModel serial = plain_model(LOGGP_SERIAL), shared = plain_model(LOGGP_SHARED);
    LoggpModel unlimited = plain_model(LOGGP_UNLIMITED);
    int alone = O_SEND + L + 500 + O_RECEIVE, occupancy = GAP + 500;
    ASSERT_TIME(serial, "send:1:501|recv:0", alone);
    ASSERT_TIME(shared, "send:1:501|recv:0", alone);
    ASSERT_TIME(serial, "send:1:0|recv:0", alone - 500);

    ASSERT_TIME(serial, fan_out, alone + occupancy);
    ASSERT_TIME(shared, fan_out, alone + occupancy);
    ASSERT_TIME(unlimited, fan_out, alone + O_SEND);

    /* Sharing delays both messages, so neither receive overhead is hidden. */
    ASSERT_TIME(serial, fan_in, alone + occupancy);
    ASSERT_TIME(shared, fan_in, alone + occupancy + O_RECEIVE);
    ASSERT_TIME(unlimited, fan_in, alone + O_RECEIVE);

    /* A short message behind a long one: it waits, or takes half of the link. */
    const char *overtaking = "isend:1:5001 isend:2:51 waitall|recv:0|recv:0 reduce:0:9000";
    ASSERT_TIME(serial, overtaking, O_SEND + GAP + 5000 + L + 50 + O_RECEIVE + 9000);
    ASSERT_TIME(shared, overtaking, 2 * O_SEND + L - GAP + 2 * (GAP + 50) + O_RECEIVE + 9000);

    const char *both_ways = "isend:1:501 recv:1 waitall|isend:0:501 recv:0 waitall";
    ASSERT_TIME(shared, both_ways, alone);
}

static void test_protocols(void)
{
    LoggpModel model = plain_model(LOGGP_SERIAL);
    model.eager_limit = 501;
    model.inter_node.handshake = 700 * NS;
    ASSERT_TIME(model, "send:1:501|reduce:0:9000 recv:0", 9000 + O_RECEIVE);
    ASSERT_TIME(model, "send:1:502|reduce:0:9000 recv:0", 9000 + 700 + L + 501 + O_RECEIVE);
    ASSERT_TIME(model, "ssend:1:1|reduce:0:9000 recv:0", 9000 + 700 + L + O_RECEIVE);
    ASSERT_TIME(model, "send:1:502 reduce:0:99|recv:0", O_SEND + 2 * 700 + L + 501 + 99);
    ASSERT_TIME(model, "send:1:501 reduce:0:9000|recv:0", O_SEND + 9000);

    LoggpSegment *large = &model.inter_node.segments[model.inter_node.n_segments++];
    *large = (LoggpSegment){.min_bytes = 100, .L = 7 * NS, .isend = {.per_byte = 3 * NS}};
    ASSERT_TIME(model, "send:1:99|recv:0", O_SEND + L + 98 + O_RECEIVE);
    ASSERT_TIME(model, "send:1:100|recv:0", 7);
    ASSERT_TIME(model, "isend:1:100 waitall|recv:0", 307);
}

static void test_nodes(void)
{
    LoggpModel model = plain_model(LOGGP_SERIAL);
    const char *pairs = "send:2:501|send:3:501|recv:0|recv:1";
    int alone = O_SEND + L + 500 + O_RECEIVE;
    g_assert_cmpint(time_on_nodes(&model, pairs, (int[]){0, 1, 2, 3}), ==, alone);
    g_assert_cmpint(time_on_nodes(&model, pairs, (int[]){0, 0, 1, 2}), ==, alone + GAP + 500);
    g_assert_cmpint(time_on_nodes(&model, pairs, (int[]){0, 1, 2, 2}), ==, alone + GAP + 500);
    g_assert_cmpint(time_on_nodes(&model, pairs, (int[]){0, 1, 0, 1}), ==, alone);
    model.intra_node = (LoggpLink){LOGGP_SERIAL, .n_segments = 1, .segments = {{.L = 9 * NS}}};
    g_assert_cmpint(time_on_nodes(&model, pairs, (int[]){0, 1, 0, 1}), ==, 9);
}

static void test_own_message_is_a_copy(void)
{
    LoggpModel model = plain_model(LOGGP_SERIAL);
    g_autoptr(TimedResult) result = simulate(&model, "irecv:0 send:0:40 waitall", NULL);
    g_assert_cmpint(result->time, ==, 80000);
    g_assert_cmpint(result->meter->messages, ==, 0);
    g_assert_cmpint(result->meter->bytes_copied, ==, 40);
}

/* Rank 1 runs first but sends last. Taking its message first would cost 20000 + 10000. */
static void test_choices_follow_simulated_time(void)
{
    LoggpModel model = plain_model(LOGGP_UNLIMITED);
    int late = 20000 + O_SEND + L + O_RECEIVE;
    ASSERT_TIME(model, "recv:-1 reduce:0:10000 recv:-1|reduce:0:20000 send:0:1|send:0:1", late);
    ASSERT_TIME(model,
                "irecv:1 irecv:2 waitany reduce:0:10000 waitany|reduce:0:20000 send:0:1|send:0:1",
                late);
}

static void test_unreceived_message_still_takes_its_link(void)
{
    LoggpModel model = plain_model(LOGGP_SERIAL);
    ASSERT_TIME(model, "recv:2|send:0:501|reduce:0:1 send:0:1", O_SEND + L + GAP + 500 + O_RECEIVE);
}

static void test_effects(void)
{
    LoggpModel model = plain_model(LOGGP_SHARED);
    model.effects = (LoggpEffects){.send_queue = TRUE, .serial_exchange = 2001};
    model.eager_limit = 1000;
    ASSERT_TIME(model, "isend:1:501 isend:2:501 waitall|recv:0 reduce:0:9000|recv:0",
                O_SEND + L + 500 + O_RECEIVE + 9000);
    ASSERT_TIME(model, "irecv:1 send:1:2000 waitall|irecv:0 send:0:2000 waitall",
                O_SEND + L + 1999 + O_RECEIVE);
    ASSERT_TIME(model, "irecv:1 send:1:2001 waitall|irecv:0 send:0:2001 waitall",
                O_SEND + L + 2 * 2000 + O_RECEIVE);
}

static void test_explanation(void)
{
    LoggpModel model = plain_model(LOGGP_SERIAL);
    model.eager_limit = 600;
    model.inter_node.handshake = 700 * NS;
    /* The path: rank 0 copies and sends twice, rank 2 reduces, and rank 1 is waiting for it. */
    g_autoptr(TimedResult) result =
        simulate(&model,
                 "irecv:0 send:0:5 isend:1:501 isend:2:301 waitall|recv:0 recv:2|"
                 "recv:0 reduce:0:77 send:1:1001",
                 NULL);
    const int expected[] = {2 * L + 2 * 700,   3 * O_SEND + 2 * O_RECEIVE, 300 + 1000, 77, 10,
                            GAP + 500 - O_SEND};
    g_autoptr(GArray) path = critical_path_find(result->timeline);
    g_autoptr(GArray) parts = critical_path_explain(result->timeline, path);
    gint64 total = 0;
    for (int i = 0; critical_path_keys[i]; total += expected[i++])
        g_assert_cmpfloat_with_epsilon(g_array_index(parts, double, i), expected[i] / 1e3, 1e-9);
    g_assert_cmpint(result->time, ==, 1000 * total);
}

static void test_time_cannot_wrap_around(void)
{
    LoggpModel model = plain_model(LOGGP_SHARED);
    model.inter_node.segments[0].G = 1000;
    g_autoptr(TimedResult) result = simulate(&model, "send:1:2000000000|recv:0", NULL);
    g_assert_cmpint(result->outcome.end, ==, RUN_TOO_LARGE);
}

static void test_arithmetic(void)
{
    short in[] = {-5, 7}, inout[] = {3, -9};
    g_assert_true(arithmetic_reduce(in, inout, 2, MPI_SHORT, MPI_MIN));
    g_assert_cmpmem(inout, sizeof inout, ((short[]){-5, -9}), sizeof inout);
    g_assert_true(arithmetic_reduce(in, inout, 2, MPI_UNSIGNED_SHORT, MPI_MIN));
    g_assert_cmpmem(inout, sizeof inout, ((short[]){-5, 7}), sizeof inout);
    double sum = 1.5;
    g_assert_true(arithmetic_reduce(&(double){2}, &sum, 1, MPI_DOUBLE, MPI_SUM));
    g_assert_cmpfloat(sum, ==, 3.5);
    g_assert_false(arithmetic_reduce(in, inout, 1, MPI_FLOAT, MPI_BXOR));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/loggp/links", test_links);
    g_test_add_func("/loggp/protocols", test_protocols);
    g_test_add_func("/loggp/nodes", test_nodes);
    g_test_add_func("/loggp/own-message", test_own_message_is_a_copy);
    g_test_add_func("/loggp/choices", test_choices_follow_simulated_time);
    g_test_add_func("/loggp/unreceived", test_unreceived_message_still_takes_its_link);
    g_test_add_func("/loggp/effects", test_effects);
    g_test_add_func("/loggp/explanation", test_explanation);
    g_test_add_func("/loggp/overflow", test_time_cannot_wrap_around);
    g_test_add_func("/loggp/arithmetic", test_arithmetic);
    return g_test_run();
}
