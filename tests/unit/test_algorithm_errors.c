/* What an algorithm does when MPI refuses it memory. */
#include "algorithms/call.h"
#include "sim/engines/runtime/runtime.h"

enum { RANKS = 4, COUNT = 8 };

static const CollChoice *choice;
static int results[RANKS], operations;

static void run_rank(int rank)
{
    static double send[COUNT], recv[COUNT];
    CollCall call = {
        send, recv, .count = COUNT, .type = MPI_DOUBLE, .op = MPI_SUM, .comm = MPI_COMM_WORLD};
    results[rank] = coll_run(choice, &call);
}

static void count_post(G_GNUC_UNUSED Request *request)
{
    operations++;
}

static void *no_memory(G_GNUC_UNUSED size_t bytes)
{
    return NULL;
}

static void test_first_error_is_returned(gconstpointer name)
{
    char message[COLL_MESSAGE_SIZE];
    CollChoice *parsed = coll_choice_parse(COLL_ALLREDUCE, name, message);
    Observer observer = {sizeof(Request), .run_rank = run_rank, .post = count_post,
                         .allocate_payload = no_memory};
    RunOutcome outcome;
    choice = parsed;
    runtime_run(&observer, RANKS, &outcome);

    g_assert_cmpint(outcome.end, ==, RUN_FINISHED);
    g_assert_cmpint(operations, ==, 0);
    for (int rank = 0; rank < RANKS; rank++)
        g_assert_cmpint(results[rank], ==, MPI_ERR_NO_MEM);
    coll_choice_free(parsed);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/errors/doubling", "recursive_doubling", test_first_error_is_returned);
    g_test_add_data_func("/errors/halving", "rabenseifner", test_first_error_is_returned);
    g_test_add_data_func("/errors/ring", "ring", test_first_error_is_returned);
    return g_test_run();
}
