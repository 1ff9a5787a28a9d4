/* MPICH's selection trees, the main one or the device layer's: the first true key is entered. */
#include <string.h>

#include "models/library/facts/mpich_keys.h"
#include "models/library/rules/rules_reader.h"
#include "models/support/json.h"

enum { MAIN_TREE_COLLECTIVES = 44 };

typedef enum { TEST_FALSE, TEST_TRUE, TEST_UNKNOWN } Verdict;

static gboolean is_leaf(const char *key)
{
    return g_str_has_prefix(key, "algorithm=") || g_str_has_prefix(key, "composition=");
}

static gboolean is_catch_all(const char *key)
{
    return g_str_equal(key, "any") || g_str_has_suffix(key, "=any");
}

/* For "NAME<N" and "NAME<=N". MPICH keeps N in 32 bits. */
static Verdict compare(const char *key, const char *name, gint64 value, gint64 scale,
                       gboolean strict_works)
{
    const char *bound = g_str_has_prefix(key, name) ? key + strlen(name) : "";
    if (*bound++ != '<')
        return TEST_UNKNOWN;
    gboolean inclusive = *bound == '=';
    gint64 limit = (gint32)g_ascii_strtoll(bound + inclusive, NULL, 10) * scale;
    return value < limit || (value == limit && (inclusive || !strict_works));
}

/* Tests on the communicator are `settled` once, up to the first test on a call; after that,
 * comm_size<N acts as <=N. */
static Verdict test_number(const char *key, const LibraryCall *call, gboolean settled)
{
    gint64 bytes = call->count * call->element_bytes;
    gboolean counts_elements =
        g_str_equal(call->collective, "gather") || g_str_equal(call->collective, "scatter");
    Verdict verdicts[] = {compare(key, "comm_size", call->ranks, 1, settled),
                          compare(key, "comm_avg_ppn", call->ranks, call->nodes.nodes, TRUE),
                          compare(key, "count", call->count, 1, TRUE),
                          compare(key, "avg_msg_size", bytes, 1, TRUE),
                          compare(key, "total_msg_size",
                                  (counts_elements ? call->count : bytes) * call->ranks, 1, TRUE)};
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++) {
        if (verdicts[i] != TEST_UNKNOWN)
            return verdicts[i];
    }
    return TEST_UNKNOWN;
}

static Verdict test(const Library *library, const char *key, const LibraryCall *call,
                    gboolean settled)
{
    gboolean parent = !library_condition_holds(WHEN_ONE_RANK_A_NODE, call, 0);
    gboolean old = library->version == 40; /* it tells a parent's two children apart */
    const struct {
        const char *key;
        gboolean holds;
    } tests[] =
        {
            {"comm_type=intra", TRUE},
            {"comm_type=inter", FALSE},
            {"comm_size=pow2", !library_condition_holds(WHEN_NOT_POWER_OF_TWO, call, 0)},
            {"comm_size=node_comm_size", parent && call->nodes.nodes == 1},
            {"comm_hierarchy=parent", parent},
            {"comm_hierarchy=node", !parent && (!old || call->level == COMM_NODE)},
            {"comm_hierarchy=node_roots", !parent && (!old || call->level == COMM_LEADERS)},
            {"comm_hierarchy=flat", !parent && (!old || call->level == COMM_WHOLE)},
            {"count<pow2", library_condition_holds(WHEN_COUNT_BELOW_POWER, call, 0)},
        },
      questions[] = {
          {"is_commutative=", call->commutative},
          {"is_op_built_in=", call->commutative},
          {"is_sendbuf_inplace=", FALSE},
          {"is_block_regular=", TRUE},
          {"is_multi_threaded=", FALSE},
          {"is_node_consecutive=", !call->nodes.interleaved},
      };
    if (is_catch_all(key))
        return TEST_TRUE;
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        if (g_str_equal(key, tests[i].key))
            return tests[i].holds;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++) {
        const char *answer =
            g_str_has_prefix(key, questions[i].key) ? key + strlen(questions[i].key) : "";
        if (g_str_equal(answer, "yes") || g_str_equal(answer, "no"))
            return questions[i].holds == (*answer == 'y');
    }
    return test_number(key, call, settled);
}

static gboolean is_fatal_test(const Library *library, const char *collective, const char *key)
{
    static const char *const with_mean[] = {"allreduce", "alltoall", "bcast", "reduce", NULL};
    static const char *const without_total[] = {"barrier", "exscan", "scan", NULL};
    if (is_catch_all(key) || !library_next_algorithm(library, collective, NULL))
        return FALSE;
    return (g_str_has_prefix(key, "avg_msg_size") && !g_strv_contains(with_mean, collective)) ||
           (g_str_has_prefix(key, "total_msg_size") && g_strv_contains(without_total, collective));
}

static const LibraryAlgorithm *leaf_algorithm(const Rules *rules, const char *collective,
                                              const char *key)
{
    const LibraryAlgorithm *algorithm = NULL;
    while ((algorithm = (rules->is_upper ? library_next_composition : library_next_algorithm)(
                rules->library, collective, algorithm))) {
        g_autofree char *own =
            rules->is_upper ? mpich_composition_key(rules->library, collective, algorithm->name)
                            : mpich_leaf_key(collective, algorithm->name);
        if (g_str_equal(own, key))
            break;
    }
    return algorithm;
}

/* Borrowed from `leaf`; NULL if it does not give the parameter. */
static const char *leaf_value(JsonObject *leaf, const LibraryParam *param)
{
    g_autoptr(GList) keys = json_object_get_members(leaf);
    for (GList *link = keys; link; link = link->next) {
        const char *key = link->data;
        if (g_str_has_prefix(key, param->key) && key[strlen(param->key)] == '=')
            return key + strlen(param->key) + 1;
    }
    return NULL;
}

/* A composition that is nothing but one step in shared memory falls back by itself. */
static gboolean is_guard(const LibraryAlgorithm *algorithm, const LibraryRedirect *redirect)
{
    return g_str_equal(redirect->instead, TABLE_LIBRARY_DEFAULT) ||
           (algorithm->equals && g_str_equal(redirect->instead, LIBRARY_FLAT));
}

static const char *leaf_choice(const Rules *rules, const LibraryCall *call, const char *key,
                               JsonObject *leaf)
{
    const LibraryAlgorithm *algorithm = leaf_algorithm(rules, call->collective, key);
    if (!algorithm) {
        g_autofree char *passes =
            mpich_composition_key(rules->library, call->collective, LIBRARY_FLAT);
        return g_str_equal(key, passes) ? LIBRARY_FLAT : RULES_NOT_SIMULATED;
    }
    g_autoptr(GString) values = g_string_new(NULL);
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        if (!leaf_value(leaf, *param))
            return LIBRARY_CALL_FAILS;
        g_string_append_printf(values, ":%s=%s", (*param)->name, leaf_value(leaf, *param));
    }
    /* MPICH falls back on nothing where the tree lacks a guard. */
    const LibraryRedirect *redirect = library_algorithm_redirect(algorithm, call, values->str);
    if (redirect && is_guard(algorithm, redirect) &&
        (call->count > 0 || redirect->when != WHEN_ONE_RANK_A_NODE))
        return LIBRARY_CALL_FAILS;
    if (rules->is_upper)
        return algorithm->name;
    g_autofree char *spec = library_algorithm_spec(algorithm, values->str);
    return spec ? g_intern_string(spec) : RULES_NOT_SIMULATED;
}

static const char *descend(const Rules *rules, JsonObject *node, const LibraryCall *call,
                           gboolean settled)
{
    g_autoptr(GList) keys = json_object_get_members(node);
    for (GList *link = keys; link; link = link->next) {
        const char *key = link->data;
        JsonObject *child = json_need_object(node, key, NULL);
        if (!child || is_fatal_test(rules->library, call->collective, key))
            break;
        if (is_leaf(key))
            return leaf_choice(rules, call, key, child);
        settled &= g_str_has_prefix(key, "comm_") || g_str_has_prefix(key, "is_node_") ||
                   is_catch_all(key);
        if (test(rules->library, key, call, settled) == TEST_TRUE)
            return descend(rules, child, call, settled);
    }
    return LIBRARY_CALL_FAILS;
}

const char *rules_ask_mpich(const Rules *rules, const LibraryCall *call)
{
    g_autofree char *key = g_strconcat("collective=", call->collective, NULL);
    JsonObject *node = rules->tree ? json_need_object(rules->tree, key, NULL) : NULL;
    if (node)
        return descend(rules, node, call, TRUE);
    return rules->is_upper && rules->tree ? LIBRARY_FLAT : LIBRARY_CALL_FAILS;
}

/* Where a walk of the tree has got to. */
typedef struct {
    const char *collective, *path;
    guint excluded;    /* a bit for each LibraryCondition that no call here meets */
    gint64 from_bytes; /* smaller calls took an earlier branch */
} Branch;

/* The conditions that are ruled out for calls that do, or do not, enter `key`. */
static guint excluded_by(const char *key, gboolean entered)
{
    guint bits = 0;
    for (int when = 0; when < N_LIBRARY_CONDITIONS; when++) {
        const MpichGuard *guard = &mpich_guards[when];
        if (guard->first && ((g_str_equal(key, guard->first) && entered == guard->first_runs) ||
                             (g_str_equal(key, guard->second) && !is_catch_all(key) && !entered)))
            bits |= 1U << when;
    }
    if (entered && g_str_equal(key, "comm_size=node_comm_size"))
        bits |= 1U << WHEN_ONE_RANK_A_NODE;
    if (entered && g_str_has_suffix(key, "msg_size<=0"))
        bits = ~0U;
    return bits & 1U << WHEN_USER_OPERATION ? bits | 1U << WHEN_NONCOMMUTATIVE : bits;
}

static gint64 least_bytes_failing(const char *key)
{
    const char *bound = strstr(key, "msg_size<") ? strchr(key, '<') + 1 : "0";
    gboolean is_inclusive = *bound == '=';
    return MIN(g_ascii_strtoll(bound + is_inclusive, NULL, 10), G_MAXINT) + is_inclusive;
}

static void lint_leaf(Rules *rules, Branch branch, const char *key, JsonObject *leaf)
{
    const LibraryAlgorithm *algorithm = leaf_algorithm(rules, branch.collective, key);
    if (!algorithm) {
        if (!rules->is_upper && strstr(key, "_intra_") && !strstr(branch.path, "type=inter") &&
            library_next_algorithm(rules->library, branch.collective, NULL))
            rules_report(rules, FINDING_CAUTION, 0,
                         "%s: collsim knows no %s in %s, so those calls get no time; if MPICH "
                         "does not either, the job aborts",
                         branch.collective, key, rules->library->title);
        return;
    }
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        if (!leaf_value(leaf, *param))
            rules_report(rules, FINDING_ABORTS, 0, "%s: %s lacks its parameter %s", branch.path,
                         algorithm->name, (*param)->key);
    }
    /* A file that keeps a gap of MPICH's own tree makes nothing worse. */
    if (algorithm->unguarded.from_bytes && branch.from_bytes >= algorithm->unguarded.from_bytes)
        branch.excluded |= 1U << algorithm->unguarded.when;
    for (const LibraryRedirect *guard = algorithm->redirects; guard->instead; guard++) {
        if (is_guard(algorithm, guard) && guard->when != WHEN_ONE_RANK_A_NODE &&
            !(branch.excluded & 1U << guard->when) && !strstr(branch.path, "type=inter"))
            rules_report(rules, FINDING_CAUTION, 0,
                         "%s: no test keeps %s from %s, where MPICH aborts or gives wrong results",
                         branch.collective, algorithm->name, library_condition_text(guard->when));
    }
}

static void lint_test(Rules *rules, Branch branch, const char *key)
{
    LibraryCall any = {branch.collective, 1, .nodes = {1, 1}};
    const char *bound = strchr(key, '<');
    gint64 number = 0;
    if (test(rules->library, key, &any, TRUE) == TEST_UNKNOWN ||
        (rules->library->version == 40 && g_str_equal(key, "any")))
        rules_report(rules, FINDING_ABORTS, 0, "%s: there is no test \"%s\"", branch.path, key);
    else if (is_fatal_test(rules->library, branch.collective, key))
        rules_report(rules, FINDING_ABORTS, 0, "%s: \"%s\" is not defined for this collective",
                     branch.path, key);
    else if (bound && !g_str_equal(key, "count<pow2") &&
             !g_ascii_string_to_signed(bound + 1 + (bound[1] == '='), 10, 0, G_MAXINT, &number,
                                       NULL))
        rules_report(rules, FINDING_MISREAD, 0,
                     "%s: the bound of \"%s\" is read as 32 bits, and without a unit", branch.path,
                     key);
}

static void lint_node(Rules *rules, Branch branch, JsonObject *node)
{
    g_autoptr(GList) keys = json_object_get_members(node);
    const char *last = keys ? g_list_last(keys)->data : NULL;
    if (!last || (strchr(last, '<') && !is_leaf(last)))
        rules_report(rules, FINDING_ABORTS, 0, "%s: no branch takes the calls that fail every test",
                     branch.path);
    for (GList *link = keys; link; link = link->next) {
        const char *key = link->data;
        JsonObject *child = json_need_object(node, key, NULL);
        g_autofree char *path = g_strjoin(" > ", branch.path, key, NULL);
        if (!child) {
            rules_report(rules, FINDING_ABORTS, 0, "%s: its value must be an object", path);
        } else if (is_leaf(key)) {
            lint_leaf(rules, branch, key, child);
        } else {
            lint_test(rules, branch, key);
            Branch entered = branch;
            entered.path = path;
            entered.excluded |= excluded_by(key, TRUE);
            lint_node(rules, entered, child);
            branch.excluded |= excluded_by(key, FALSE);
            branch.from_bytes = MAX(branch.from_bytes, least_bytes_failing(key));
        }
    }
}

gboolean rules_read_mpich(Rules *rules, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(JsonNode) root = json_parse_text(text, "the tree", &error);
    rules->is_upper = strstr(text, "\"composition=") != NULL;
    if (!root || !JSON_NODE_HOLDS_OBJECT(root))
        return rules_report(rules, FINDING_ABORTS, 0, "%s",
                            error ? error->message : "the tree must be a JSON object");
    if (strstr(text, "\"algorithm=MPIDI_POSIX") || (rules->is_upper && rules->library->flat)) {
        rules->is_upper = TRUE;
        rules_report(
            rules, FINDING_CAUTION, 0,
            "the audit leaves out this whole file: collsim does not follow this tree of the "
            "device layer in %s",
            rules->library->name);
        return FALSE;
    }
    rules->tree = json_node_dup_object(root);
    g_autoptr(GList) keys = json_object_get_members(rules->tree);
    for (GList *link = keys; link; link = link->next) {
        const char *key = link->data;
        JsonObject *node = json_need_object(rules->tree, key, NULL);
        const char *collective = g_str_has_prefix(key, "collective=") ? strchr(key, '=') + 1 : NULL;
        if (node && collective)
            lint_node(rules, (Branch){collective, collective, 0, 0}, node);
        else
            rules_report(rules, FINDING_ABORTS, 0,
                         "\"%s\" is at the top, which takes objects under collective=NAME", key);
    }
    if (!rules->is_upper && g_list_length(keys) < MAIN_TREE_COLLECTIVES)
        rules_report(rules, FINDING_ABORTS, 0,
                     "the file replaces MPICH's tree, and has %u of its %d collectives",
                     g_list_length(keys), MAIN_TREE_COLLECTIVES);
    return TRUE;
}
