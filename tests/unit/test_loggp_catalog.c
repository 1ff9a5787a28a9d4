/* Every built-in on the loggp engine, with seeded random models and cases. */
#include "sim/engines/invocation/invocation.h"
#include "sim/engines/loggp/closed_form.h"
#include "sim/engines/loggp/network.h"
#include "sim/timeline/critical_path.h"

enum { CASES_PER_ALGORITHM = 60 };

static double nanoseconds(GRand *random, int most)
{
    return g_rand_int_range(random, 0, most + 1) * 1e-9;
}

static LoggpModel random_model(GRand *random)
{
    LoggpSegment segment = {0};
    segment.L = nanoseconds(random, 3000);
    segment.g = nanoseconds(random, 1000);
    segment.G = nanoseconds(random, 4);
    segment.send.fixed = segment.isend.fixed = nanoseconds(random, 1000);
    segment.receive.fixed = nanoseconds(random, 1000);
    LoggpModel model = {.inter_node = {LOGGP_SERIAL, .n_segments = 1, .segments = {segment}},
                        .eager_limit = LOGGP_NO_EAGER_LIMIT};
    model.reduce_per_byte = nanoseconds(random, 3);
    model.copy_per_byte = nanoseconds(random, 3);
    return model;
}

/* Formulas are mostly exact at powers of two and counts that divide, so half of the cases are. */
static Case random_case(GRand *random, const CollAlgorithm *algorithm)
{
    Case call = {.collective = algorithm->collective,
                 .algorithm = g_intern_string(algorithm->name),
                 .type = CASE_TYPE_INT};
    call.ranks = g_rand_boolean(random) ? 2 << g_rand_int_range(random, 0, 4)
                                        : g_rand_int_range(random, 1, 20);
    call.count = g_rand_int_range(random, 1, 50);
    call.count *= g_rand_boolean(random) ? call.ranks : 1;
    return call;
}

static void run_rank(int rank, const Payload *payload, void *invocation)
{
    void *buffers[N_BUFFERS];
    for (int role = 0; role < N_BUFFERS; role++)
        buffers[role] = payload_buffer(payload, role);
    g_assert_cmpint(invocation_run(invocation, rank, buffers, MPI_INT, MPI_SUM), ==, MPI_SUCCESS);
}

/* Returns whether the case was one that it could test. */
typedef gboolean (*Property)(LoggpModel *model, const TimedRun *run, GRand *random);

static void for_all_cases(Property property, int least_tested)
{
    g_autoptr(Setup) setup = setup_new(ENGINE_LOGGP);
    int tested = 0;
    for (const CollAlgorithm *const *algorithm = coll_catalog; *algorithm; algorithm++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash((*algorithm)->name));
        for (int i = 0; i < CASES_PER_ALGORITHM; i++) {
            LoggpModel model = random_model(random);
            Case call = random_case(random, *algorithm);
            CollShape shape = case_shape(&call);
            g_autoptr(Invocation) invocation = invocation_new(setup, &call, NULL);
            TimedRun run = {&loggp_network,
                            &model,
                            call.ranks,
                            invocation->node_map,
                            run_rank,
                            invocation,
                            .buffer_bytes = invocation_largest_buffer(invocation),
                            .timeline = TRUE};
            if (!coll_choice_unmet(invocation->choice, &shape))
                tested += property(&model, &run, random);
        }
    }
    g_assert_cmpint(tested, >=, least_tested);
}

static void expect_time(const TimedRun *run, const char *what, double expected_us, Ticks time)
{
    const Case *call = &((Invocation *)run->data)->call;
    if (ABS(expected_us - (double)time / TICKS_PER_MICROSECOND) > 1e-6)
        g_test_fail_printf("%s %s, %d ranks, count %d: %s gives %.6f us, the engine %.6f",
                           coll_collectives[call->collective].name, call->algorithm, call->ranks,
                           (int)call->count, what, expected_us,
                           (double)time / TICKS_PER_MICROSECOND);
}

static gboolean closed_form_is_exact(LoggpModel *model, const TimedRun *run,
                                     GRand *random G_GNUC_UNUSED)
{
    const Invocation *invocation = run->data;
    CollShape shape = case_shape(&invocation->call);
    CollMachine machine = loggp_closed_form_machine(model);
    CollCost cost = coll_choice_cost(invocation->choice, &shape, &machine);
    if (cost.exact) {
        g_autoptr(TimedResult) result = timed_simulate(run, NULL);
        expect_time(run, "the closed form", cost.time, result->time);
    }
    return cost.exact;
}

static void vary_protocol(LoggpModel *model, GRand *random)
{
    model->inter_node.sharing = g_rand_int_range(random, 0, LOGGP_N_SHARINGS);
    model->inter_node.handshake = nanoseconds(random, 2000);
    model->eager_limit = g_rand_int_range(random, -1, 600);
}

/* On serial links, messages that ask at the very same time may pass in either order. */
static gboolean sync_modes_agree(LoggpModel *model, const TimedRun *run, GRand *random)
{
    vary_protocol(model, random);
    g_autoptr(TimedResult) fast = timed_simulate(run, NULL);
    if (fast->sync != SYNC_UNCONTENDED && model->inter_node.sharing == LOGGP_SERIAL)
        return FALSE;
    g_autoptr(TimedResult) careful = timed_attempt(run, SYNC_LOCKSTEP, NULL);
    g_assert_cmpstr(careful->outcome.message, ==, "");
    expect_time(run, "lockstep", (double)careful->time / TICKS_PER_MICROSECOND, fast->time);
    return TRUE;
}

static gboolean explanation_adds_up(LoggpModel *model, const TimedRun *run, GRand *random)
{
    vary_protocol(model, random);
    g_autoptr(TimedResult) result = timed_simulate(run, NULL);
    g_autoptr(GArray) path = critical_path_find(result->timeline);
    g_autoptr(GArray) parts = critical_path_explain(result->timeline, path);
    double sum = 0;
    for (guint i = 0; i < parts->len; i++) {
        sum += g_array_index(parts, double, i);
        if (model->inter_node.sharing == LOGGP_UNLIMITED &&
            g_str_equal(critical_path_keys[i], "waiting_us"))
            g_assert_cmpfloat(g_array_index(parts, double, i), ==, 0);
    }
    expect_time(run, "the sum of the parts", sum, result->time);
    return TRUE;
}

static void test_closed_forms(void)
{
    for_all_cases(closed_form_is_exact, 1000);
}

static void test_paces(void)
{
    for_all_cases(sync_modes_agree, 2000);
}

static void test_explanations(void)
{
    for_all_cases(explanation_adds_up, 2000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/catalog/closed-forms", test_closed_forms);
    g_test_add_func("/catalog/sync-modes", test_paces);
    g_test_add_func("/catalog/explanations", test_explanations);
    return g_test_run();
}
