#include <string.h>

#include "models/library/rules/rules_reader.h"

/* A file that is something else altogether would give one finding for each word. */
enum { MAX_FINDINGS = 100 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

const char *const finding_kind_names[N_FINDING_KINDS] = {"dropped", "aborts", "misread", "caution"};

static void free_block(gpointer data)
{
    g_array_unref(((RulesBlock *)data)->rules);
    g_free(data);
}

static void clear_finding(gpointer data)
{
    g_free(((RulesFinding *)data)->message);
}

void rules_free(Rules *rules)
{
    g_ptr_array_unref(rules->blocks);
    g_clear_pointer(&rules->tree, json_object_unref);
    g_clear_pointer(&rules->sections, g_ptr_array_unref);
    g_array_unref(rules->findings);
    g_free(rules);
}

RulesBlock *rules_add_block(Rules *rules, int collective_id, int line)
{
    RulesBlock *block = g_new(RulesBlock, 1);
    *block = (RulesBlock){open_mpi_collectives[collective_id], .max_ranks = G_MAXINT64,
                          .line = line, .rules = g_array_new(FALSE, FALSE, sizeof(Rule))};
    g_ptr_array_add(rules->blocks, block);
    return block;
}

gboolean rules_report(Rules *rules, RulesFindingKind kind, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *quoting = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = g_utf8_make_valid(quoting, -1);
    int alike = 0;
    for (guint i = 0; i < rules->findings->len; i++) {
        const RulesFinding *other = &g_array_index(rules->findings, RulesFinding, i);
        alike += other->kind != kind ? 0 : g_str_equal(other->message, message) ? MAX_FINDINGS : 1;
    }
    if (alike < MAX_FINDINGS)
        g_array_append_vals(rules->findings, &(RulesFinding){kind, line, g_steal_pointer(&message)},
                            1);
    return kind != FINDING_DROPPED;
}

const LibraryAlgorithm *rule_algorithm(const Rules *rules, const RulesBlock *block,
                                       const Rule *rule)
{
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, rule->id);
    return library_algorithm_named(rules->library, block->collective, id);
}

/* A text that names no algorithm stands for a call that fails. */
static const char *rule_spec(const Rules *rules, const RulesBlock *block, const Rule *rule)
{
    const LibraryAlgorithm *algorithm = rule_algorithm(rules, block, rule);
    if (!algorithm)
        return rule->id ? LIBRARY_CALL_FAILS : TABLE_LIBRARY_DEFAULT;
    g_autoptr(GString) values = g_string_new(NULL);
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        gint64 value = g_str_equal((*param)->key, "faninout") ? rule->faninout : rule->segment;
        if (!(*param)->per_job)
            g_string_append_printf(values, ":%s=%" G_GINT64_FORMAT, (*param)->name,
                                   CLAMP(value, (*param)->min, (*param)->max));
    }
    g_autofree char *spec = library_algorithm_spec(algorithm, values->str);
    return g_intern_string(spec);
}

static gboolean read_either_format(Rules *rules, const char *text, gsize length)
{
    const char *json =
        text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    if (json[strspn(json, " \t\r\n")] != '{')
        return rules_read_classic(rules, text, length);
    if (rules->library->version >= OPEN_MPI_JSON_SINCE)
        return rules_read_json(rules, json);
    return rules_report(rules, FINDING_DROPPED, 1, "this is JSON, which %s does not read",
                        rules->library->title);
}

static gboolean read_tuned(Rules *rules, const char *text, gsize length)
{
    if (!read_either_format(rules, text, length))
        return FALSE;
    for (guint i = 0; i < rules->blocks->len; i++) {
        const RulesBlock *block = rules->blocks->pdata[i];
        for (guint j = 0; j < block->rules->len; j++) {
            Rule *rule = &g_array_index(block->rules, Rule, j);
            rule->spec = rule_spec(rules, block, rule);
        }
        rules_lint_block(rules, block);
    }
    return TRUE;
}

static gboolean read_any(Rules *rules, const char *text, gsize length)
{
    if (rules->library->family == LIBRARY_MPICH)
        return rules_read_mpich(rules, text);
    if (rules->library->family == LIBRARY_UCC)
        return rules_read_ucc(rules, text);
    rules->is_upper = rules_is_han(text);
    return rules->is_upper ? rules_read_han(rules, text) : read_tuned(rules, text, length);
}

Rules *rules_parse(const Library *library, const char *text, gsize length)
{
    Rules *rules = g_new(Rules, 1);
    *rules = (Rules){library, g_array_new(FALSE, FALSE, sizeof(RulesFinding)),
                     .blocks = g_ptr_array_new_with_free_func(free_block)};
    g_array_set_clear_func(rules->findings, clear_finding);
    rules->dropped = !read_any(rules, text, length);
    if (rules->dropped)
        g_ptr_array_set_size(rules->blocks, 0);
    return rules;
}

static gint64 size_key(const LibraryCall *call)
{
    const char *const of_one_block[] = {"allgatherv", "allreduce", "bcast", "reduce", NULL};
    if (g_str_equal(call->collective, "barrier") || g_str_equal(call->collective, "alltoallv"))
        return 0;
    if (g_str_has_suffix(call->collective, "scan"))
        return (gint64)call->ranks * call->element_bytes;
    return call->count * call->element_bytes *
           (g_strv_contains(of_one_block, call->collective) ? 1 : call->ranks);
}

gboolean rules_block_holds(const RulesBlock *block, const LibraryCall *call)
{
    return g_str_equal(block->collective, call->collective) && block->min_ranks <= call->ranks &&
           call->ranks <= block->max_ranks &&
           (block->distribution != DISTRIBUTION_ONE_PER_NODE || call->nodes.ppn == 1) &&
           (block->distribution != DISTRIBUTION_SINGLE_NODE || call->nodes.nodes == 1);
}

const char *rules_block_choice(const RulesBlock *block, gint64 bytes)
{
    for (guint i = 0; i < block->rules->len; i++) {
        const Rule *rule = &g_array_index(block->rules, Rule, i);
        if (rule->min_bytes <= bytes && bytes <= rule->max_bytes)
            return rule->spec;
    }
    return NULL;
}

static const char *ask_file(const Rules *rules, const LibraryCall *call)
{
    if (!rules || rules->dropped)
        return NULL;
    if (rules->library->family == LIBRARY_MPICH)
        return rules_ask_mpich(rules, call);
    if (rules->library->family == LIBRARY_UCC)
        return rules_ask_ucc(rules, call);
    if (rules->is_upper)
        return rules_ask_han(rules, call);
    for (guint i = 0; i < rules->blocks->len; i++) {
        if (rules_block_holds(rules->blocks->pdata[i], call))
            return rules_block_choice(rules->blocks->pdata[i], size_key(call));
    }
    return NULL;
}

static const char *ask_upper(const LibraryCall *call, gconstpointer files)
{
    return ask_file(((const RulesFiles *)files)->upper, call);
}

/* A call that names no composition goes to the flat layer, which must then fail it too. */
static const char *ask_flat(const LibraryCall *call, gconstpointer files)
{
    if (call->level == COMM_WHOLE && g_strcmp0(ask_upper(call, files), LIBRARY_CALL_FAILS) == 0)
        return LIBRARY_CALL_FAILS;
    return ask_file(((const RulesFiles *)files)->flat, call);
}

LibraryJob rules_files_job(const Library *library, const RulesFiles *files)
{
    return (LibraryJob){library, ask_flat, files, .ask_composition = ask_upper};
}
