/* MPICH's selection tree: nested objects whose keys are tests, tried in order. */
#include <string.h>

#include "models/library/export/mpich_tree.h"
#include "models/library/export/writer.h"
#include "models/library/facts/algorithm.h"
#include "models/support/error.h"
#include "models/support/json.h"

/* The two branches of a guard, in the order in which they must be tried. */
static const struct {
    const char *first, *second;
    gboolean first_runs;
} guard_keys[N_LIBRARY_CONDITIONS] = {
    [WHEN_NONCOMMUTATIVE] = {"is_commutative=yes", "is_commutative=no", TRUE},
    [WHEN_USER_OPERATION] = {"is_op_built_in=yes", "is_op_built_in=no", TRUE},
    [WHEN_IN_PLACE] = {"is_sendbuf_inplace=no", "is_sendbuf_inplace=yes", TRUE},
    [WHEN_NOT_IN_PLACE] = {"is_sendbuf_inplace=yes", "is_sendbuf_inplace=no", TRUE},
    [WHEN_UNEQUAL_BLOCKS] = {"is_block_regular=yes", "is_block_regular=no", TRUE},
    [WHEN_NOT_POWER_OF_TWO] = {"comm_size=pow2", "comm_size=any", TRUE},
    [WHEN_ONE_RANK_A_NODE] = {"comm_hierarchy=parent", "comm_hierarchy=any", TRUE},
    [WHEN_COUNT_BELOW_POWER] = {"count<pow2", "count=any", FALSE},
};

typedef struct {
    const Library *library;
    const char *collective;
    JsonObject *base; /* what the library would do, fit to be put under any test */
} Subtree;

/* MPICH settles the tests on a communicator once, up to the first test on a call. There
 * comm_size<N means what it says; later it means <=N. A copy that moves must keep its meaning. */
static JsonObject *movable_copy(JsonObject *node, gboolean settled_once)
{
    JsonObject *copy = json_object_new();
    g_autoptr(GList) keys = json_object_get_members(node);
    for (GList *link = keys; link; link = link->next) {
        const char *key = link->data, *below = "comm_size<";
        JsonObject *child = json_need_object(node, key, NULL);
        settled_once &= g_str_has_prefix(key, "comm_") || g_str_has_prefix(key, "is_node_");
        g_autofree char *inclusive = NULL;
        if (g_str_has_prefix(key, below) && key[strlen(below)] != '=')
            inclusive =
                g_strdup_printf("comm_size<=%" G_GINT64_FORMAT,
                                g_ascii_strtoll(key + strlen(below), NULL, 10) - settled_once);
        const char *name = inclusive ? inclusive : key;
        if (!json_object_has_member(copy, name))
            json_object_set_object_member(
                copy, name, child ? movable_copy(child, settled_once) : json_object_new());
    }
    return copy;
}

static JsonObject *leaf(const LibraryAlgorithm *algorithm, const char *spec)
{
    JsonObject *params = json_object_new();
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        g_autofree char *value = library_param_text(*param, spec);
        g_autofree char *key = g_strdup_printf("%s=%s", (*param)->key, value);
        json_object_set_object_member(params, key, json_object_new());
    }
    g_auto(GStrv) constants = g_strsplit(algorithm->constants ? algorithm->constants : "", " ", -1);
    for (char **key = constants; *key; key++)
        json_object_set_object_member(params, *key, json_object_new());
    JsonObject *node = json_object_new();
    g_autofree char *key = mpich_leaf_key(algorithm->collective, algorithm->name);
    json_object_set_object_member(node, key, params);
    return node;
}

/* Calls that fail a guard on their operation go to `ordered`, if given; all others to the base. */
static JsonObject *guarded(const Subtree *tree, const char *spec, const char *ordered)
{
    const LibraryAlgorithm *algorithm =
        spec ? library_algorithm_for(tree->library, tree->collective, spec) : NULL;
    if (!algorithm)
        return json_object_ref(tree->base);
    JsonObject *node = leaf(algorithm, spec);
    for (const LibraryRedirect *guard = algorithm->redirects; guard->instead; guard++) {
        if (!is_default(guard->instead))
            continue;
        gboolean on_op = guard->when == WHEN_NONCOMMUTATIVE || guard->when == WHEN_USER_OPERATION;
        JsonObject *other = guarded(tree, on_op ? ordered : NULL, NULL), *test = json_object_new();
        gboolean first_runs = guard_keys[guard->when].first_runs;
        json_object_set_object_member(test, guard_keys[guard->when].first,
                                      first_runs ? node : other);
        json_object_set_object_member(test, guard_keys[guard->when].second,
                                      first_runs ? other : node);
        node = test;
    }
    return node;
}

static JsonObject *by_size(const Subtree *tree, const TableRow *row, Export *export)
{
    guint n_rules = row->rules->len;
    while (row_rule(row, n_rules - 1)->min_bytes - 1 > G_MAXINT)
        n_rules--;
    if (n_rules < row->rules->len)
        export_note(export, "%s: MPICH's thresholds are 32-bit, so rules above 2G are left out",
                    row->collective);
    if (n_rules == 1)
        return guarded(tree, row_rule(row, 0)->algorithm, row_rule(row, 0)->ordered_algorithm);
    const char *size = library_size_key(tree->library, row->collective) == SIZE_OF_ALL_BLOCKS
                           ? "total_msg_size"
                           : "avg_msg_size";
    JsonObject *node = json_object_new();
    for (guint i = 0; i < n_rules; i++) {
        const TableRule *rule = row_rule(row, i);
        g_autofree char *key = i + 1 == n_rules
                                   ? g_strdup_printf("%s=any", size)
                                   : g_strdup_printf("%s<=%" G_GINT64_FORMAT, size,
                                                     row_rule(row, i + 1)->min_bytes - 1);
        json_object_set_object_member(node, key,
                                      guarded(tree, rule->algorithm, rule->ordered_algorithm));
    }
    return node;
}

static void add_ranks_branch(JsonObject *node, int max_ranks, JsonObject *child)
{
    g_autofree char *key = max_ranks == G_MAXINT ? g_strdup("comm_size=any")
                                                 : g_strdup_printf("comm_size<=%d", max_ranks);
    json_object_set_object_member(node, key, child);
}

static JsonObject *by_ranks(const Subtree *tree, const GPtrArray *rows, Export *export)
{
    const TableRow *first = rows->pdata[0], *last = rows->pdata[rows->len - 1];
    JsonObject *node = json_object_new();
    if (first->min_ranks > 1)
        add_ranks_branch(node, first->min_ranks - 1, json_object_ref(tree->base));
    for (guint i = 0; i < rows->len; i++) {
        const TableRow *row = rows->pdata[i];
        add_ranks_branch(node, row->max_ranks, by_size(tree, row, export));
    }
    if (last->max_ranks < G_MAXINT)
        add_ranks_branch(node, G_MAXINT, json_object_ref(tree->base));
    return node;
}

static gboolean overlay(JsonObject *root, const Library *library, const GPtrArray *rows,
                        Export *export, GError **error)
{
    const char *collective = ((const TableRow *)rows->pdata[0])->collective;
    g_autofree char *key = g_strconcat("collective=", collective, NULL);
    JsonObject *whole = json_need_object(root, key, NULL);
    if (!whole)
        return fail_input(error, "MPICH's base tree has no \"%s\"", key);
    JsonObject *intra = json_need_object(whole, "comm_type=intra", NULL);
    JsonObject *inter = json_need_object(whole, "comm_type=inter", NULL);
    g_autoptr(JsonObject) base = movable_copy(intra ? intra : whole, TRUE);
    JsonObject *node = json_object_new();
    json_object_set_object_member(node, "comm_type=intra",
                                  by_ranks(&(Subtree){library, collective, base}, rows, export));
    json_object_set_object_member(node, "comm_type=inter", json_object_ref(inter ? inter : whole));
    json_object_set_object_member(root, key, node);
    return TRUE;
}

/* The device layer decides first, and would apply the file only to steps of its own. */
static void bypass_device(const Table *plan, const Library *library, Export *export)
{
    g_autoptr(GPtrArray) collectives = export_steered_collectives(plan, library);
    for (guint i = 0; i < collectives->len; i++) {
        g_autofree char *name = g_ascii_strup(collectives->pdata[i], -1);
        g_autofree char *variable = g_strdup_printf("MPIR_CVAR_%s_DEVICE_COLLECTIVE=", name);
        export_flag(export, variable, "0");
        export_note(export, "the collectives that the flags name bypass the device layer at every "
                            "rank count, and so its shared-memory algorithms; the others keep it");
    }
}

gboolean export_mpich(const Table *plan, const ExportOptions *options, Export *export,
                      GError **error)
{
    g_autoptr(JsonObject) root = mpich_tree_find(options->library, options->mpich, export, error);
    if (!root)
        return FALSE;
    g_autoptr(GPtrArray) collectives = export_collectives(plan);
    for (guint i = 0; i < collectives->len; i++) {
        g_autoptr(GPtrArray) rows = export_rows(plan, collectives->pdata[i], 1);
        if (!overlay(root, options->library, rows, export, error))
            return FALSE;
    }
    g_autofree char *json = json_object_to_text(root, TRUE);
    g_string_append_printf(export->text, "%s\n", g_strchomp(json));
    export_flag(export, "MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE=", options->path);
    bypass_device(plan, options->library, export);
    return TRUE;
}
