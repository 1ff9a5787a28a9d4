/* The JSON rules of Open MPI 6.0. */
#include "models/library/rules/rules_reader.h"
#include "models/support/json.h"

typedef struct {
    Rules *rules;
    JsonObject *object;
    const char *place;
} Entry;

static void report_unknown_keys(const Entry *entry, const char *const *known)
{
    g_autoptr(GList) keys = json_object_get_members(entry->object);
    for (GList *key = keys; key; key = key->next) {
        if (!g_strv_contains(known, key->data))
            rules_report(entry->rules, FINDING_MISREAD, 0, "%s: the key \"%s\" is ignored",
                         entry->place, (const char *)key->data);
    }
}

static gboolean holds_integer(const Entry *entry, const char *key)
{
    JsonNode *node = json_object_get_member(entry->object, key);
    return node && json_node_get_value_type(node) == G_TYPE_INT64;
}

/* Leaves `value` alone if the key is missing. */
static gboolean read_number(const Entry *entry, const char *key, gint64 *value)
{
    if (!json_object_has_member(entry->object, key))
        return TRUE;
    const char *text = json_need_string(entry->object, key, NULL);
    if (holds_integer(entry, key))
        *value = json_object_get_int_member(entry->object, key);
    else if (text && (g_str_has_prefix(text, "inf") || g_str_has_prefix(text, "Inf") ||
                      g_str_has_prefix(text, "INF")))
        *value = G_MAXINT64;
    else
        return rules_report(
            entry->rules, FINDING_DROPPED, 0,
            "%s: \"%s\" must be a whole number in plain digits, without a unit suffix",
            entry->place, key);
    return TRUE;
}

/* Sizes are unsigned, so a negative one lies above every message. */
static gboolean read_size(const Entry *entry, const char *key, gint64 *value)
{
    gboolean read = read_number(entry, key, value);
    *value = *value < 0 ? G_MAXINT64 : *value;
    return read;
}

/* Rank counts are cut to 32 bits. */
static gboolean read_ranks(const Entry *entry, const char *key, gint64 *value)
{
    if (!json_object_has_member(entry->object, key))
        return TRUE;
    gint64 given = 0;
    if (!read_number(entry, key, &given))
        return FALSE;
    *value = (gint32)given;
    if (given == G_MAXINT64 && g_str_equal(key, "comm_size_max"))
        rules_report(entry->rules, FINDING_MISREAD, 0,
                     "%s: a comm_size_max of \"inf\" never matches; leave the key out",
                     entry->place);
    else if (given != *value)
        rules_report(entry->rules, FINDING_MISREAD, 0, "%s: \"%s\" is read as %d", entry->place,
                     key, (int)*value);
    return TRUE;
}

/* FALSE if Open MPI skips the rule. */
static gboolean read_algorithm(const Entry *entry, const RulesBlock *block, Rule *rule)
{
    const char *name = json_need_string(entry->object, "alg", NULL);
    char *end = NULL;
    if (holds_integer(entry, "alg")) {
        rule->id = json_object_get_int_member(entry->object, "alg");
    } else if (!name) {
        rules_report(entry->rules, FINDING_MISREAD, 0,
                     "%s: without a name or a whole number as \"alg\", the rule keeps the default",
                     entry->place);
    } else if (g_ascii_strcasecmp(name, "ignore") != 0) {
        const LibraryAlgorithm *named =
            library_algorithm_named(entry->rules->library, block->collective, name);
        gint64 number = g_ascii_strtoll(name, &end, 0);
        rule->id = !*end ? number : named ? named->id : -1;
    }
    return rule->id == 0 || rule_algorithm(entry->rules, block, rule);
}

/* An entry that is no object has none of the keys, all of which are optional. */
static JsonObject *entry_object(JsonArray *list, guint index)
{
    JsonNode *node = json_array_get_element(list, index);
    return JSON_NODE_HOLDS_OBJECT(node) ? json_node_dup_object(node) : json_object_new();
}

static gboolean read_distribution(const Entry *entry, RulesBlock *block)
{
    static const char *const names[] = {[DISTRIBUTION_ANY] = "any",
                                        [DISTRIBUTION_ONE_PER_NODE] = "one-per-node",
                                        [DISTRIBUTION_SINGLE_NODE] = "single-node"};
    const char *key = "comm_rank_distribution", *name = json_need_string(entry->object, key, NULL);
    if (!name)
        return !json_object_has_member(entry->object, key) ||
               rules_report(entry->rules, FINDING_DROPPED, 0, "%s: \"%s\" must be a string",
                            entry->place, key);
    for (block->distribution = 0; block->distribution < G_N_ELEMENTS(names);
         block->distribution++) {
        if (g_str_equal(names[block->distribution], name))
            return TRUE;
    }
    block->distribution = DISTRIBUTION_ANY;
    return rules_report(entry->rules, FINDING_MISREAD, 0, "%s: \"%s\" is read as \"any\"",
                        entry->place, name);
}

static gboolean read_rule(const Entry *entry, RulesBlock *block)
{
    static const char *const keys[] = {"msg_size_min", "msg_size_max", "alg", "faninout",
                                       "seg_size",     "reqs",         NULL};
    report_unknown_keys(entry, keys);
    Rule rule = {.max_bytes = G_MAXINT64};
    gint64 requests = 0;
    if (!read_size(entry, "msg_size_min", &rule.min_bytes) ||
        !read_size(entry, "msg_size_max", &rule.max_bytes) ||
        !read_number(entry, "faninout", &rule.faninout) ||
        !read_number(entry, "seg_size", &rule.segment) || !read_number(entry, "reqs", &requests))
        return FALSE;
    /* collsim does not know the algorithms of the collectives that it does not simulate. */
    if (!library_next_algorithm(entry->rules->library, block->collective, NULL))
        return TRUE;
    if (read_algorithm(entry, block, &rule))
        g_array_append_val(block->rules, rule);
    else
        rules_report(entry->rules, FINDING_MISREAD, 0,
                     "%s: \"alg\" names no algorithm, so the rule is skipped", entry->place);
    return TRUE;
}

static gboolean read_block(const Entry *entry, int collective_id)
{
    static const char *const keys[] = {"comm_size_min", "comm_size_max", "comm_rank_distribution",
                                       "rules", NULL};
    report_unknown_keys(entry, keys);
    RulesBlock *block = rules_add_block(entry->rules, collective_id, 0);
    if (!read_ranks(entry, "comm_size_min", &block->min_ranks) ||
        !read_ranks(entry, "comm_size_max", &block->max_ranks) || !read_distribution(entry, block))
        return FALSE;
    JsonObject *keyed = json_need_object(entry->object, "rules", NULL);
    JsonArray *list = json_need_array(entry->object, "rules", NULL);
    if (!list)
        return (keyed && json_object_get_size(keyed) == 0) ||
               rules_report(entry->rules, FINDING_DROPPED, 0,
                            "%s: \"rules\" must be a list of objects", entry->place);
    for (guint i = 0; i < json_array_get_length(list); i++) {
        g_autofree char *place = g_strdup_printf("%s, rule %u", entry->place, i + 1);
        g_autoptr(JsonObject) object = entry_object(list, i);
        if (!read_rule(&(Entry){entry->rules, object, place}, block))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_collective(Rules *rules, JsonObject *collectives, const char *name)
{
    int id = open_mpi_collective_id(name);
    if (id < 0)
        return rules_report(rules, FINDING_DROPPED, 0,
                            "\"%s\" is no collective; spell it like reduce_scatter", name);
    JsonArray *list = json_need_objects(collectives, name, NULL);
    if (!list)
        return rules_report(rules, FINDING_DROPPED, 0, "\"%s\" must be a list of objects", name);
    for (guint i = 0; i < json_array_get_length(list); i++) {
        g_autofree char *place = g_strdup_printf("%s, block %u", name, i + 1);
        if (!read_block(&(Entry){rules, json_array_get_object_element(list, i), place}, id))
            return FALSE;
    }
    return TRUE;
}

gboolean rules_read_json(Rules *rules, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(JsonNode) root = open_mpi_json_parse(rules, text);
    if (!root)
        return FALSE;
    JsonObject *collectives = json_need_object(json_node_get_object(root), "collectives", &error);
    if (!collectives)
        return rules_report(rules, FINDING_DROPPED, 0, "%s", error->message);
    g_autoptr(GList) names = json_object_get_members(collectives);
    for (GList *name = names; name; name = name->next) {
        if (!read_collective(rules, collectives, name->data))
            return FALSE;
    }
    return TRUE;
}
