/* han's rules file: four nested lists, each after its count. Any error drops the whole file. */
#include <string.h>

#include "models/library/rules/rules_reader.h"

static const char *const levels[] = {"intra_node", "inter_node", "global_communicator", NULL};
enum { LEVEL_GLOBAL = 2 };

typedef struct {
    Rules *rules;
    const char *at;
    int line;
} HanReader;

/* The next character that is no blank and in no comment. */
static char peek(HanReader *reader)
{
    for (;; reader->at++) {
        if (*reader->at == '#')
            reader->at += strcspn(reader->at, "\n");
        if (!g_ascii_isspace(*reader->at))
            return *reader->at;
        reader->line += *reader->at == '\n';
    }
}

static char *next_word(HanReader *reader)
{
    peek(reader);
    gsize length = strcspn(reader->at, " \t\r\n\f\v#");
    reader->at += length;
    return g_strndup(reader->at - length, length);
}

static gboolean drop(HanReader *reader, const char *wanted, const char *word)
{
    g_autofree char *shown = g_strescape(word, NULL);
    if (!*word)
        return rules_report(reader->rules, FINDING_DROPPED, reader->line,
                            "the file ends where han expects %s", wanted);
    return rules_report(reader->rules, FINDING_DROPPED, reader->line,
                        "han expects %s, not \"%.40s\"", wanted, shown);
}

static gboolean read_number(HanReader *reader, const char *wanted, gint64 min, gint64 max,
                            gint64 *value)
{
    g_autofree char *word = next_word(reader);
    char *end = NULL;
    *value = g_ascii_strtoll(word, &end, 0);
    if (end == word || *value < min || *value > max)
        return drop(reader, wanted, word);
    if (*end || (word[0] == '0' && g_ascii_isdigit(word[1])))
        rules_report(reader->rules, FINDING_MISREAD, reader->line,
                     "%s is read as %" G_GINT64_FORMAT ", without a unit and in octal after a 0",
                     wanted, *value);
    return TRUE;
}

/* By name or number. */
static gboolean read_choice(HanReader *reader, const char *wanted, const char *const *names,
                            int *index)
{
    g_autofree char *word = next_word(reader);
    gint64 number = -1;
    g_ascii_string_to_signed(word, 10, 0, G_MAXINT, &number, NULL);
    for (*index = 0; names[*index]; ++*index) {
        if (*index == number || g_ascii_strcasecmp(names[*index], word) == 0)
            return TRUE;
    }
    return drop(reader, wanted, word);
}

/* Sets `name` to NULL for the default. */
static gboolean read_algorithm(HanReader *reader, const char *collective, const char **name)
{
    const char *const usual[] = {"default", "intra", "simple", NULL};
    const char *const of_barrier[] = {"default", "simple", NULL};
    const char *const *names = g_str_equal(collective, "barrier") ? of_barrier : usual;
    int index = 0;
    if (peek(reader) == '@') {
        reader->at++;
        /* Later versions have more, for collectives that collsim leaves to coll/tuned. */
        if (reader->rules->library->version > 50 &&
            (g_str_has_prefix(collective, "alltoall") || g_str_has_suffix(collective, "v")))
            g_free(next_word(reader));
        else if (!read_choice(reader, "one of its algorithms", names, &index))
            return FALSE;
    }
    *name = index ? g_intern_string(names[index]) : NULL;
    return TRUE;
}

static gboolean read_component(HanReader *reader, const char *collective, int level, Rule *rule)
{
    static const char *const components[] = {"self", "basic", "libnbc", "tuned",
                                             "sm",   "adapt", "han",    NULL};
    Rules *rules = reader->rules;
    g_autofree char *word = next_word(reader);
    if (!g_strv_contains(components, word) &&
        !(rules->library->version >= 60 && g_str_equal(word, "xhc")))
        return drop(reader, "the name of a component", word);
    gboolean is_han = g_str_equal(word, "han"), is_tuned = g_str_equal(word, "tuned");
    rule->spec = is_tuned ? LIBRARY_FLAT : RULES_NOT_SIMULATED;
    if (is_han && !read_algorithm(reader, collective, &rule->spec))
        return FALSE;
    if (is_han && rule->spec && !library_composition_named(rules->library, collective, rule->spec))
        rule->spec = RULES_NOT_SIMULATED;
    if (level != LEVEL_GLOBAL && !is_tuned)
        rules_report(rules, FINDING_CAUTION, rule->line,
                     "%s: the audit leaves out %s at %s, and times those steps as coll/tuned's",
                     collective, word, levels[level]);
    else if (g_strcmp0(rule->spec, RULES_NOT_SIMULATED) == 0)
        rules_report(rules, FINDING_CAUTION, rule->line,
                     "%s: collsim lacks what %s runs here, so those calls get no time", collective,
                     word);
    if (peek(reader) != '[')
        return TRUE;
    rules_report(rules, FINDING_CAUTION, reader->line, "%s: han ignores a list of segment sizes",
                 collective);
    while (peek(reader) && *reader->at != ']')
        reader->at++;
    if (!*reader->at)
        return drop(reader, "]", "");
    reader->at++;
    return TRUE;
}

/* han searches every list from its end, so each entry goes before those that were read earlier. */
static gboolean read_block(HanReader *reader, int collective_id, int level, gint64 *last_ranks)
{
    Rules *rules = reader->rules;
    const char *collective = open_mpi_collectives[collective_id];
    gint64 ranks = 0, n_rules = 0;
    if (!read_number(reader, *last_ranks ? "a communicator size" : "a first communicator size of 1",
                     1, *last_ranks ? G_MAXINT64 : 1, &ranks) ||
        !read_number(reader, "a count of rules", 0, G_MAXINT64, &n_rules))
        return FALSE;
    if (ranks <= *last_ranks)
        rules_report(rules, FINDING_MISREAD, reader->line,
                     "%s: communicator sizes are out of order, and this block hides earlier ones",
                     collective);
    *last_ranks = ranks;
    RulesBlock *block = rules_add_block(rules, collective_id, reader->line);
    block->min_ranks = ranks;
    block->max_ranks = level == LEVEL_GLOBAL ? G_MAXINT64 : 0;
    for (gint64 i = 0; i < n_rules; i++) {
        Rule rule = {.max_bytes = G_MAXINT64};
        if (!read_number(reader, i ? "a message size" : "a first message size of 0", 0,
                         i ? G_MAXINT64 : 1, &rule.min_bytes))
            return FALSE;
        rule.line = reader->line;
        if (i && rule.min_bytes <= g_array_index(block->rules, Rule, 0).min_bytes)
            rules_report(rules, FINDING_MISREAD, rule.line,
                         "%s: sizes are out of order, and this rule hides earlier ones",
                         collective);
        if (!read_component(reader, collective, level, &rule))
            return FALSE;
        g_array_prepend_val(block->rules, rule);
    }
    return TRUE;
}

static gboolean read_collective(HanReader *reader)
{
    Rules *rules = reader->rules;
    int id = 0, level = 0;
    gint64 n_levels = 0;
    if (!read_choice(reader, "a collective", open_mpi_collectives, &id) ||
        !read_number(reader, "a count of levels", 0, G_MAXINT64, &n_levels))
        return FALSE;
    const char *collective = open_mpi_collectives[id];
    if (rules->library->version == 50 && !g_str_equal(collective, "allgatherv") &&
        !rules->library->flat && !library_next_composition(rules->library, collective, NULL))
        rules_report(rules, FINDING_MISREAD, reader->line, "han's rules for %s have no effect",
                     collective);
    for (guint i = 0; i < rules->blocks->len; i++) {
        RulesBlock *earlier = rules->blocks->pdata[i];
        if (earlier->collective == collective) {
            earlier->max_ranks = 0;
            rules_report(rules, FINDING_MISREAD, reader->line,
                         "%s comes twice, and only its last list counts", collective);
        }
    }
    for (gint64 i = 0; i < n_levels; i++) {
        gint64 n_blocks = 0, last_ranks = 0;
        if (!read_choice(reader, "a level", levels, &level) ||
            !read_number(reader, "a count of communicator sizes", 0, G_MAXINT64, &n_blocks))
            return FALSE;
        for (gint64 j = 0; j < n_blocks; j++) {
            if (!read_block(reader, id, level, &last_ranks))
                return FALSE;
        }
    }
    return TRUE;
}

gboolean rules_is_han(const char *text)
{
    return g_regex_match_simple("^[^#\\n]*(\\b(intra_node|inter_node|global_communicator)\\b|"
                                "\\d[ \\t]+(han|tuned|basic|libnbc|adapt|sm|xhc)\\b)",
                                text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

gboolean rules_read_han(Rules *rules, const char *text)
{
    HanReader reader = {rules, text, 1};
    gint64 n_collectives = 0;
    if (!library_next_composition(rules->library, NULL, NULL))
        return rules_report(rules, FINDING_DROPPED, 1,
                            "these are han's rules, and han is off in %s", rules->library->name);
    if (!read_number(&reader, "a count of collectives", 1, G_MAXINT64, &n_collectives))
        return FALSE;
    for (gint64 i = 0; i < n_collectives; i++) {
        if (!read_collective(&reader))
            return FALSE;
    }
    if (peek(&reader))
        rules_report(rules, FINDING_MISREAD, reader.line,
                     "the counts end the file here, so the rest is not read");
    return TRUE;
}

const char *rules_ask_han(const Rules *rules, const LibraryCall *call)
{
    gint64 bytes = g_str_equal(call->collective, "barrier") ? 0 : call->count * call->element_bytes;
    /* With one node, or one rank on each, han is gone before it would look. */
    if (call->nodes.nodes == 1 || call->nodes.ppn == 1 ||
        !library_next_composition(rules->library, call->collective, NULL))
        return NULL;
    for (guint i = rules->blocks->len; i-- > 0;) {
        const RulesBlock *block = rules->blocks->pdata[i];
        if (rules_block_holds(block, call))
            return rules_block_choice(block, bytes);
    }
    return NULL;
}
