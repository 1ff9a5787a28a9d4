#include <glib.h>

#include "algorithms/patterns/double_tree.h"
#include "algorithms/patterns/knomial.h"
#include "algorithms/patterns/shaped_tree.h"

enum { MOST_RANKS = 70, LARGEST_JOB = 1 << 22 };

static void assert_fold(int ranks, int radix, CollFoldLayout layout, const char *expected)
{
    CollFold fold = coll_fold(ranks, radix, layout);
    g_autoptr(GString) drawing = g_string_new(NULL);
    for (int rank = 0; rank < ranks; rank++)
        g_string_append_printf(drawing, coll_fold_proxy(fold, rank) == rank ? "[%d]" : "%d",
                               coll_vrank(fold, rank));
    g_assert_cmpstr(drawing->str, ==, expected);
}

static void test_fold_layouts(void)
{
    assert_fold(7, 3, COLL_FOLD_PAIRS, "[0]0[1][2][3][4][5]");
    assert_fold(7, 3, COLL_FOLD_RUNS, "00[0]11[1][2]");
    assert_fold(6, 3, COLL_FOLD_RUNS, "00[0]1[1][2]");
    assert_fold(7, 3, COLL_FOLD_STRIDES, "[0][1][2]0120");
    assert_fold(3, G_MAXINT, COLL_FOLD_RUNS, "[0][1][2]");
    assert_fold(3, G_MAXINT, COLL_FOLD_STRIDES, "[0]00");
}

static void assert_every_rank_has_its_proxy(int ranks, CollFold fold)
{
    int served = 0;
    for (int vrank = 0; vrank < fold.active; vrank++) {
        int proxy = coll_real_rank(fold, vrank), extras = coll_fold_extras_of(fold, proxy);
        g_assert_cmpint(coll_vrank(fold, proxy), ==, vrank);
        for (int nth = 1; nth <= extras; nth++)
            g_assert_cmpint(coll_fold_proxy(fold, coll_fold_extra(fold, proxy, nth)), ==, proxy);
        served += 1 + extras;
    }
    g_assert_cmpint(served, ==, ranks);
}

static int count_subtree(const CollTree *tree, int rank)
{
    int size = 1;
    for (int i = 0, child; (child = tree->child(tree, rank, i)) != COLL_NO_RANK; i++) {
        g_assert_cmpint(tree->parent(tree, child), ==, rank);
        size += count_subtree(tree, child);
    }
    return size;
}

static void assert_folds_and_trees_span(int ranks, int radix)
{
    for (CollFoldLayout layout = 0; layout <= COLL_FOLD_STRIDES; layout++)
        assert_every_rank_has_its_proxy(ranks, coll_fold(ranks, radix, layout));
    for (CollTreeShape shape = 0; shape <= COLL_KNOMIAL_2; shape++) {
        CollTree tree = coll_tree_shaped(shape, ranks, radix);
        g_assert_cmpint(count_subtree(&tree, 0), ==, ranks);
    }
}

static void test_folds_and_trees_span_all_ranks(void)
{
    for (int ranks = 2; ranks <= MOST_RANKS; ranks++) {
        for (int radix = 2; radix <= ranks + 1; radix++)
            assert_folds_and_trees_span(ranks, radix);
        assert_folds_and_trees_span(ranks, G_MAXINT);
    }
    assert_folds_and_trees_span(70001, 65536);
}

static int count_half(int ranks, int tree, int rank)
{
    CollTreeLinks links = coll_double_tree_links(ranks, tree, rank);
    if (links.n_children > 0)
        g_assert_cmpint(coll_double_tree_links(ranks, !tree, rank).n_children, ==, 0);
    int size = 1;
    for (int i = 0; i < links.n_children; i++) {
        g_assert_cmpint(coll_double_tree_links(ranks, tree, links.children[i]).parent, ==, rank);
        size += count_half(ranks, tree, links.children[i]);
    }
    return size;
}

static void assert_double_tree(int ranks)
{
    for (int tree = 0; tree < 2; tree++) {
        int top = coll_double_tree_links(ranks, tree, 0).top;
        g_assert_cmpint(coll_double_tree_links(ranks, tree, top).parent, ==, COLL_NO_RANK);
        g_assert_cmpint(count_half(ranks, tree, top), ==, ranks);
    }
}

static void test_no_rank_has_children_in_both_trees(void)
{
    for (int ranks = 2; ranks <= 4 * MOST_RANKS; ranks++)
        assert_double_tree(ranks);
    assert_double_tree(LARGEST_JOB - 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fold/layouts", test_fold_layouts);
    g_test_add_func("/fold/span", test_folds_and_trees_span_all_ranks);
    g_test_add_func("/double-tree/span", test_no_rank_has_children_in_both_trees);
    return g_test_run();
}
