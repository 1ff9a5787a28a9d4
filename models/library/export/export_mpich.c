/* MPICH's selection trees: nested objects whose keys are tests, tried in order. */
#include <string.h>

#include "models/library/export/mpich_tree.h"
#include "models/library/export/writer.h"
#include "models/library/facts/mpich_keys.h"
#include "models/support/error.h"
#include "models/support/json.h"
#include "models/support/lists.h"

typedef struct {
    const Library *library;
    const char *collective;
    JsonObject *base; /* what the library would do, fit to be put under any test */
    gboolean is_device;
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

static JsonObject *composition_leaf(const Subtree *tree, const char *name)
{
    JsonObject *node = json_object_new();
    g_autofree char *key = mpich_composition_key(tree->library, tree->collective, name);
    json_object_set_object_member(node, key, json_object_new());
    return node;
}

/* Calls that fail a guard on their operation go to `ordered`, if given; all others to the base. */
static JsonObject *guarded(const Subtree *tree, const char *spec, const char *ordered)
{
    if (g_strcmp0(spec, LIBRARY_FLAT) == 0)
        return composition_leaf(tree, LIBRARY_FLAT);
    const LibraryAlgorithm *algorithm =
        !spec             ? NULL
        : tree->is_device ? export_composition(tree->library, tree->collective, spec)
                          : library_algorithm_for(tree->library, tree->collective, spec);
    if (!algorithm)
        return json_object_ref(tree->base);
    JsonObject *node =
        tree->is_device ? composition_leaf(tree, algorithm->name) : leaf(algorithm, spec);
    for (const LibraryRedirect *guard = algorithm->redirects; guard->instead; guard++) {
        /* The device's rules are all under a test for shared nodes already. */
        if (tree->is_device ? guard->when == WHEN_ONE_RANK_A_NODE : !is_default(guard->instead))
            continue;
        gboolean on_op = guard->when == WHEN_NONCOMMUTATIVE || guard->when == WHEN_USER_OPERATION;
        JsonObject *other = guarded(tree, on_op ? ordered : NULL, NULL), *test = json_object_new();
        const MpichGuard *keys = &mpich_guards[guard->when];
        json_object_set_object_member(test, keys->first, keys->first_runs ? node : other);
        json_object_set_object_member(test, keys->second, keys->first_runs ? other : node);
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

static JsonObject *by_ranks(const Subtree *tree, const FilePart *part, Export *export)
{
    g_autoptr(GPtrArray) rows =
        export_rows(tree->is_device ? part->upper : part->flat, tree->collective, 1);
    if (rows->len == 0)
        return json_object_ref(tree->base);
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

static void add_ppn_branch(JsonObject *node, int max_ppn, JsonObject *child)
{
    g_autofree char *key = max_ppn == G_MAXINT ? g_strdup("comm_size=any")
                                               : g_strdup_printf("comm_avg_ppn<=%d", max_ppn);
    json_object_set_object_member(node, key, child);
}

/* A communicator is a parent if some node has several of its ranks. The leaders' is not. */
static JsonObject *by_nodes(const Subtree *tree, const GPtrArray *parts, Export *export)
{
    const FilePart *spread = parts->pdata[0];
    if (spread->occupancy == OCCUPANCY_ANY)
        return by_ranks(tree, spread, export);
    JsonObject *parent = json_object_new(), *node = json_object_new();
    json_object_set_object_member(parent, "comm_size=node_comm_size",
                                  by_ranks(tree, parts->pdata[1], export));
    int covered = 0;
    for (guint i = 2; i < parts->len; i++) {
        const FilePart *part = parts->pdata[i];
        if (part->min_ppn - 1 > MAX(covered, 1))
            add_ppn_branch(parent, part->min_ppn - 1, json_object_ref(tree->base));
        add_ppn_branch(parent, part->max_ppn, by_ranks(tree, part, export));
        covered = part->max_ppn;
    }
    if (covered < G_MAXINT)
        add_ppn_branch(parent, G_MAXINT, json_object_ref(tree->base));
    json_object_set_object_member(node, "comm_hierarchy=parent", parent);
    json_object_set_object_member(node, "comm_hierarchy=any",
                                  tree->is_device ? json_object_ref(tree->base)
                                                  : by_ranks(tree, spread, export));
    return node;
}

/* `tree` comes without its base. */
static gboolean overlay(JsonObject *root, Subtree tree, const GPtrArray *parts, Export *export,
                        GError **error)
{
    const char *collective = tree.collective;
    g_autofree char *key = g_strconcat("collective=", collective, NULL);
    JsonObject *whole = json_need_object(root, key, NULL);
    if (!whole)
        return fail_input(error, "MPICH's base tree has no \"%s\"", key);
    JsonObject *intra = json_need_object(whole, "comm_type=intra", NULL);
    JsonObject *inter = json_need_object(whole, "comm_type=inter", NULL);
    g_autoptr(JsonObject) base = movable_copy(intra ? intra : whole, TRUE);
    JsonObject *node = json_object_new();
    tree.base = base;
    json_object_set_object_member(node, "comm_type=intra", by_nodes(&tree, parts, export));
    if (inter || !intra || !tree.is_device)
        json_object_set_object_member(node, "comm_type=inter",
                                      json_object_ref(inter ? inter : whole));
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

static void append_tree(GString *text, JsonObject *root)
{
    g_autofree char *json = json_object_to_text(root, TRUE);
    g_string_append_printf(text, "%s\n", g_strchomp(json));
}

static GPtrArray *collectives_for_device(const GPtrArray *parts)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++) {
        g_autoptr(GPtrArray) own =
            export_decided_collectives(((const FilePart *)parts->pdata[i])->upper);
        for (guint j = 0; j < own->len; j++)
            list_add_once(names, own->pdata[j]);
    }
    return names;
}

/* The device layer keeps its shared buffers wherever the table names no flat algorithm. */
static gboolean steer_device(const GPtrArray *parts, const ExportOptions *options, Export *export,
                             GError **error)
{
    const Library *library = options->library;
    g_autoptr(GPtrArray) collectives = collectives_for_device(parts);
    if (collectives->len == 0)
        return TRUE;
    g_autoptr(JsonObject) root = mpich_device_tree_find(library, options->mpich);
    if (!root)
        return fail_input(error,
                          "found no library of %s to take the device layer's tree from; name its "
                          "installation prefix or libmpi.so with --mpich",
                          library->title);
    for (guint i = 0; i < collectives->len; i++) {
        Subtree tree = {library, collectives->pdata[i], .is_device = TRUE};
        if (!overlay(root, tree, parts, export, error))
            return FALSE;
    }
    export->upper_path = g_strconcat(options->path, ".ch4", NULL);
    export->upper_text = g_string_new(NULL);
    append_tree(export->upper_text, root);
    export_flag(export, "MPIR_CVAR_CH4_COLL_SELECTION_TUNING_JSON_FILE=", export->upper_path);
    export_note(export, "steps within a node keep MPICH's shared buffers, which were timed as "
                        "messages");
    return TRUE;
}

gboolean export_mpich(const GPtrArray *parts, const ExportOptions *options, Export *export,
                      GError **error)
{
    const Library *library = options->library;
    g_autoptr(JsonObject) root = mpich_tree_find(library, options->mpich, export, error);
    if (!root)
        return FALSE;
    g_autoptr(Table) plan = export_all_rows(parts);
    g_autoptr(GPtrArray) collectives = export_collectives(plan);
    for (guint i = 0; i < collectives->len; i++) {
        Subtree tree = {library, collectives->pdata[i], .is_device = FALSE};
        if (!overlay(root, tree, parts, export, error))
            return FALSE;
    }
    append_tree(export->text, root);
    export_flag(export, "MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE=", options->path);
    if (export->follows_nodes && !library->flat)
        return steer_device(parts, options, export, error);
    bypass_device(plan, library, export);
    return TRUE;
}
