/* The symbolic engine's data structures against plain arrays. */
#include "sim/engines/symbolic/causal_past.h"
#include "sim/engines/symbolic/provenance.h"
#include "sim/engines/symbolic/range_map.h"
#include "sim/engines/symbolic/region.h"

enum { SIZE = 40, STEPS = 5000 };

static void test_range_map_equals_an_array(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    region_reset();
    RangeMap map;
    range_map_init(&map, SIZE, content_of_kind(CONTENT_DATA));
    guint64 plain[SIZE] = {0};
    for (int step = 0; step < STEPS; step++) {
        int start = g_rand_int_range(random, 0, SIZE);
        int end = g_rand_int_range(random, start + 1, MIN(start + 9, SIZE) + 1);
        Content content = {.members = g_rand_int_range(random, 0, 4), .kind = CONTENT_DATA};
        range_map_set(&map, start, end, content);
        int runs = 0;
        for (int at = 0; at < SIZE; at++) {
            plain[at] = at >= start && at < end ? content.members : plain[at];
            runs += at == 0 || plain[at] != plain[at - 1];
            g_assert_cmpuint(map.ranges[range_map_find(&map, at)].content.members, ==, plain[at]);
        }
        g_assert_cmpint(map.length, ==, runs);
    }
}

static void test_past_equals_a_bit_set(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    region_reset();
    causal_past_begin(SIZE);
    guint64 plain[SIZE];
    for (int rank = 0; rank < SIZE; rank++) {
        causal_past_enter(rank, 0);
        plain[rank] = G_GUINT64_CONSTANT(1) << rank;
    }
    for (int step = 0; step < STEPS / 10; step++) {
        int from = g_rand_int_range(random, 0, SIZE), to = g_rand_int_range(random, 0, SIZE);
        causal_past_learn(to, causal_past_copy(from));
        plain[to] |= plain[from];
        int missing, first = causal_past_first_missing(to, 0, &missing);
        g_assert_cmpint(missing, ==, SIZE - __builtin_popcountll(plain[to]));
        g_assert_cmpint(first, ==, missing ? __builtin_ctzll(~plain[to]) : -1);
    }
}

/* `ranks` ends with a negative number. */
static guint64 reduce(const int *ranks)
{
    guint64 members = provenance_of_ranks(*ranks, *ranks);
    while (*++ranks >= 0)
        members = provenance_combine(members, provenance_of_ranks(*ranks, *ranks));
    return members;
}

static void test_provenance(void)
{
    for (gboolean commutative = FALSE; commutative <= TRUE; commutative++) {
        region_reset();
        provenance_begin(8, commutative, FALSE, TRUE);
        guint64 due = provenance_of_ranks(0, 3), odd = reduce((int[]){0, 1, 1, 5, 6, 7, -1});
        g_assert_cmpuint(reduce((int[]){0, 1, 2, 3, -1}), ==, due);
        g_assert_cmpint(reduce((int[]){0, 2, 1, 3, -1}) == due, ==, commutative);
        g_assert_cmpuint(reduce((int[]){0, 0, 3, 3, -1}), !=, due);
        g_assert_cmpstr(provenance_explain(odd, 0, 3), ==,
                        "lacks the input of ranks 2, 3 and repeats the input of rank 1 and "
                        "wrongly includes the input of ranks 5-7");
    }
}

static void test_many_extents_equal_one_at_a_time(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    region_reset();
    RangeMap at_once, in_turn;
    range_map_init(&at_once, SIZE, content_of_kind(CONTENT_DATA));
    range_map_init(&in_turn, SIZE, content_of_kind(CONTENT_DATA));
    for (int step = 0; step < STEPS; step++) {
        Extent extents[SIZE];
        int count = 0;
        for (int end = 0, start; (start = end + g_rand_int_range(random, 0, 6)) < SIZE; count++) {
            end = g_rand_int_range(random, start + 1, MIN(start + 4, SIZE) + 1);
            Content content = {.members = g_rand_int_range(random, 0, 3), .kind = CONTENT_DATA};
            extents[count] = (Extent){start, end, content};
            range_map_set(&in_turn, start, end, content);
        }
        range_map_set_all(&at_once, extents, count);
        g_assert_cmpmem(at_once.ranges, at_once.length * sizeof(Range), in_turn.ranges,
                        in_turn.length * sizeof(Range));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/symbolic/range-map", test_range_map_equals_an_array);
    g_test_add_func("/symbolic/heard", test_past_equals_a_bit_set);
    g_test_add_func("/symbolic/provenance", test_provenance);
    g_test_add_func("/symbolic/many-extents", test_many_extents_equal_one_at_a_time);
    return g_test_run();
}
