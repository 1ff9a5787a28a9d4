#include <glib.h>

#include "algorithms/patterns/doubling.h"
#include "algorithms/patterns/knomial.h"
#include "algorithms/patterns/node_map.h"
#include "algorithms/patterns/tree.h"

enum { MOST_RANKS = 70 };

static void assert_drawing(CollTree tree, const char *expected)
{
    g_autoptr(GString) drawing = g_string_new(NULL);
    for (int rank = 0; rank < tree.ranks; rank++) {
        for (int i = 0; i < coll_tree_children(&tree, rank); i++) {
            if (i == 0)
                g_string_append_printf(drawing, "%s%d>", drawing->len ? " " : "", rank);
            g_string_append_printf(drawing, "%s%d", i ? "," : "", tree.child(&tree, rank, i));
        }
    }
    g_assert_cmpstr(drawing->str, ==, expected);
}

static void test_tree_shapes(void)
{
    assert_drawing(coll_tree_chains(6, 2), "0>1,4 1>2 2>3 4>5");
    assert_drawing(coll_tree_chains(4, 9), "0>1,2,3");
    assert_drawing(coll_tree_binary(9), "0>1,2 1>3,5 2>4,6 3>7 4>8");
    assert_drawing(coll_tree_in_order_binary(7), "2>1,0 5>4,3 6>5,2");
    assert_drawing(coll_tree_binomial(7), "0>1,2,4 1>3,5 2>6");
    assert_drawing(coll_tree_in_order_binomial(7), "0>1,2,4 2>3 4>5,6");
    assert_drawing(coll_tree_knomial(8, 3), "0>3,6,1,2 3>4,5 6>7");

    CollTree wide = coll_tree_chains(100, 50);
    g_assert_cmpint(coll_tree_children(&wide, 0), ==, 32);
}

static int count_subtree(const CollTree *tree, int rank)
{
    int size = 1;
    for (int i = 0; i < coll_tree_children(tree, rank); i++) {
        int child = tree->child(tree, rank, i);
        g_assert_cmpint(tree->parent(tree, child), ==, rank);
        size += count_subtree(tree, child);
    }
    return size;
}

static void assert_spans(CollTree tree, int top)
{
    g_assert_cmpint(tree.parent(&tree, top), ==, COLL_NO_RANK);
    g_assert_cmpint(count_subtree(&tree, top), ==, tree.ranks);
}

static void test_trees_span_all_ranks(void)
{
    for (int ranks = 1; ranks <= MOST_RANKS; ranks++) {
        assert_spans(coll_tree_binary(ranks), 0);
        assert_spans(coll_tree_in_order_binary(ranks), ranks - 1);
        assert_spans(coll_tree_binomial(ranks), 0);
        assert_spans(coll_tree_in_order_binomial(ranks), 0);
        assert_spans(coll_tree_knomial(ranks, G_MAXINT), 0);
        for (int width = 2; width <= ranks + 1; width++) {
            CollTree knomial = coll_tree_knomial(ranks, width);
            assert_spans(knomial, 0);
            assert_spans(coll_tree_chains(ranks, width - 1), 0);
            for (int rank = 0; rank < ranks; rank++)
                g_assert_cmpint(coll_subtree_end(ranks, width, rank) - rank, ==,
                                count_subtree(&knomial, rank));
        }
    }
}

static void test_trees_at_the_largest_rank(void)
{
    CollTree trees[] = {coll_tree_chains(G_MAXINT, 3), coll_tree_binary(G_MAXINT),
                        coll_tree_binomial(G_MAXINT), coll_tree_in_order_binomial(G_MAXINT),
                        coll_tree_knomial(G_MAXINT, 7)};
    for (const CollTree *tree = trees; tree < trees + G_N_ELEMENTS(trees); tree++) {
        int last = G_MAXINT - 1, parent = tree->parent(tree, last), found = 0;
        for (int i = 0; i < coll_tree_children(tree, parent); i++)
            found += tree->child(tree, parent, i) == last;
        g_assert_cmpint(found, ==, 1);
        g_assert_cmpint(coll_tree_children(tree, last), ==, 0);
    }
}

static void assert_lengths(CollBlocks blocks, int a, int b, int c, int d)
{
    int64_t start = 0, lengths[] = {a, b, c, d};
    for (int i = 0; i < 4; start += lengths[i++]) {
        g_assert_cmpint(coll_block(&blocks, i).start, ==, start);
        g_assert_cmpint(coll_block(&blocks, i).count, ==, lengths[i]);
    }
    g_assert_cmpint(coll_longest_block(&blocks, 4), ==, MAX(MAX(a, b), MAX(c, d)));
}

static void test_blocks(void)
{
    assert_lengths(coll_blocks_balanced(10, 4), 3, 3, 2, 2);
    assert_lengths(coll_blocks_balanced(1, 4), 1, 0, 0, 0);
    assert_lengths(coll_blocks_rounded_up(10, 4), 3, 3, 3, 1);
    assert_lengths(coll_blocks_rounded_up(5, 4), 2, 2, 1, 0);
    assert_lengths(coll_blocks_equal(G_MAXINT, 4), G_MAXINT, G_MAXINT, G_MAXINT, G_MAXINT);
    assert_lengths(coll_blocks_at((const int64_t[]){0, 0, 2, 9, 9}, 4), 0, 2, 7, 0);
}

static void test_segments_round_to_nearest(void)
{
    g_assert_cmpint(coll_segment_length(0, 8, 100), ==, 100);
    g_assert_cmpint(coll_segment_length(7, 8, 100), ==, 100);
    g_assert_cmpint(coll_segment_length(12, 8, 100), ==, 1);
    g_assert_cmpint(coll_segment_length(13, 8, 100), ==, 2);
    g_assert_cmpint(coll_segment_length(5, 3, 100), ==, 2);
    g_assert_cmpint(coll_segment_length(9000, 8, 100), ==, 100);
}

static void assert_fold_keeps_order(CollFold fold, int ranks)
{
    int vrank = 0;
    for (int rank = 0; rank < ranks; rank++) {
        if (!coll_is_active(fold, rank)) {
            g_assert_cmpint(coll_vrank(fold, rank), ==, vrank - (fold.layout == COLL_FOLD_PAIRS));
            continue;
        }
        g_assert_cmpint(coll_vrank(fold, rank), ==, vrank);
        g_assert_cmpint(coll_real_rank(fold, vrank++), ==, rank);
    }
    g_assert_cmpint(vrank, ==, fold.active);
    g_assert_cmpint(coll_fold_first_rank(fold, fold.active), ==, ranks);
}

static void test_fold(void)
{
    g_assert_cmpint(coll_fold(13, 2, COLL_FOLD_PAIRS).active, ==, 8);
    g_assert_cmpint(coll_fold(13, 4, COLL_FOLD_PAIRS).active, ==, 12);
    g_assert_cmpint(coll_fold(13, 99, COLL_FOLD_PAIRS).active, ==, 13);
    for (int ranks = 1; ranks <= MOST_RANKS; ranks++) {
        for (int radix = 2; radix <= ranks + 1; radix++) {
            assert_fold_keeps_order(coll_fold(ranks, radix, COLL_FOLD_PAIRS), ranks);
            assert_fold_keeps_order(coll_fold(ranks, radix, COLL_FOLD_RUNS), ranks);
        }
    }
}

static void test_shares_cover_the_vector_once(void)
{
    enum { COUNT = 45 };
    for (int ranks = 1; ranks <= MOST_RANKS; ranks++) {
        for (int radix = 1; radix <= 10; radix++) { /* 1 stands for halving */
            CollFold fold = coll_fold(ranks, MAX(radix, 2), COLL_FOLD_PAIRS);
            int active = fold.active, owners[COUNT] = {0};
            for (int vrank = 0; vrank < active; vrank++) {
                CollRange share = radix == 1 ? coll_halving_share(vrank, active, COUNT)
                                             : coll_knomial_share(fold, vrank, active, COUNT);
                for (int64_t i = share.start; i < share.start + share.count; i++)
                    owners[i]++;
            }
            for (int i = 0; i < COUNT; i++)
                g_assert_cmpint(owners[i], ==, 1);
        }
    }
}

static void assert_relay_serves_everyone_once(int ranks, int distance)
{
    gboolean served[MOST_RANKS] = {0};
    for (int rank = 0; rank < ranks; rank++)
        served[rank] = (rank ^ distance) < ranks;
    for (int hop = distance / 2; hop > 0; hop /= 2) {
        for (int rank = 0; rank < ranks; rank++) {
            int sources = coll_relay_sources(ranks, rank, distance);
            if (!(rank & hop) || !coll_relay_uses_hop(sources, rank, hop))
                continue;
            g_assert_true(served[rank - hop] && !served[rank]);
            served[rank] = TRUE;
        }
    }
    for (int rank = 0; rank < ranks; rank++)
        g_assert_cmpint(served[rank], ==, ((rank ^ distance) / distance * distance < ranks));
}

static void test_relay(void)
{
    for (int ranks = 2; ranks <= MOST_RANKS; ranks++)
        for (int distance = 1; distance < ranks; distance *= 2)
            assert_relay_serves_everyone_once(ranks, distance);
}

static void test_node_map(void)
{
    CollNodeMap *map = coll_node_map_new(5, (const int[]){7, 3, 7, 0, 3});
    const int members[] = {0, 2, 1, 4, 3}, first[] = {0, 2, 4, 5}, leaders[] = {0, 1, 3};
    g_assert_cmpmem(map->members, 5 * sizeof(int), members, sizeof(members));
    g_assert_cmpmem(map->first, (map->nodes + 1) * sizeof(int), first, sizeof(first));
    g_assert_cmpmem(map->leaders, map->nodes * sizeof(int), leaders, sizeof(leaders));
    coll_node_map_free(map);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/patterns/tree-shapes", test_tree_shapes);
    g_test_add_func("/patterns/trees-span-all-ranks", test_trees_span_all_ranks);
    g_test_add_func("/patterns/trees-at-the-largest-rank", test_trees_at_the_largest_rank);
    g_test_add_func("/patterns/blocks", test_blocks);
    g_test_add_func("/patterns/segments-round-to-nearest", test_segments_round_to_nearest);
    g_test_add_func("/patterns/fold", test_fold);
    g_test_add_func("/patterns/shares-cover-the-vector-once", test_shares_cover_the_vector_once);
    g_test_add_func("/patterns/relay", test_relay);
    g_test_add_func("/patterns/node-map", test_node_map);
    return g_test_run();
}
