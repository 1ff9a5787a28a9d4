/* Buffer lengths and positions against the MPI standard, worked out by hand. */
#include "sim/case/expectation.h"

enum { NO = BUFFER_UNUSED };

/* On 3 ranks with a count of 2: send, receive and total at the root, and at another rank. */
static const struct {
    CollCollective collective;
    gboolean in_place;
    gint64 at_root[N_BUFFERS], elsewhere[N_BUFFERS];
} lengths[] = {
    {COLL_ALLGATHER, FALSE, {2, 6, NO}, {2, 6, NO}},
    {COLL_ALLTOALL, TRUE, {NO, 6, NO}, {NO, 6, NO}},
    {COLL_BARRIER, FALSE, {NO, NO, NO}, {NO, NO, NO}},
    {COLL_BCAST, TRUE, {NO, 2, NO}, {NO, 2, NO}},
    {COLL_GATHER, TRUE, {NO, 6, NO}, {2, NO, NO}},
    {COLL_PREFIX_TOTAL, TRUE, {NO, 2, 2}, {NO, 2, 2}},
    {COLL_REDUCE, FALSE, {2, 2, NO}, {2, NO, NO}},
    {COLL_REDUCE_SCATTER, FALSE, {6, 2, NO}, {6, 2, NO}},
    {COLL_REDUCE_SCATTER_BLOCK, TRUE, {NO, 6, NO}, {NO, 6, NO}},
    {COLL_SCATTER, TRUE, {6, NO, NO}, {NO, 2, NO}},
};

static void test_lengths(void)
{
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
        Case call = {lengths[i].collective, .ranks = 3, .count = 2, .root = 1,
                     .in_place = lengths[i].in_place};
        Layout layout = layout_of(&call);
        for (BufferRole role = 0; role < N_BUFFERS; role++) {
            g_assert_cmpint(layout_elements(&layout, 1, role), ==, lengths[i].at_root[role]);
            g_assert_cmpint(layout_elements(&layout, 2, role), ==, lengths[i].elsewhere[role]);
        }
        layout_clear(&layout);
    }
}

/* As in MPI_Allgatherv with packed displacements. */
static void test_gathering_uneven_blocks(void)
{
    CollCollectiveInfo info = coll_collectives[COLL_ALLGATHER];
    info.has_counts = true;
    Case call = {.ranks = 3, .count = 4, .in_place = TRUE};
    Layout layout = {&call, &info, (int[]){4, 0, 3}, (int64_t[]){0, 4, 4, 7}, .all_blocks = 7};
    Span span = expectation_input(&layout, 2);
    g_assert_true(span.role == BUFFER_RECV && span.start == 4 && span.length == 3);
    g_assert_true(expectation_output(&layout, 1, 0, &span));
    g_assert_true(span.start == 0 && span.position == 0 && span.length == 7);
    g_autofree char *text = expectation_describe_position(&layout, 5);
    g_assert_cmpstr(text, ==, "element 1 of rank 2's input");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/layout/lengths", test_lengths);
    g_test_add_func("/layout/gathering-uneven-blocks", test_gathering_uneven_blocks);
    return g_test_run();
}
