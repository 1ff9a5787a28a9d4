/* A UCC_CONFIG_FILE: variables, for all teams or under a section that tests the team. */
#include <string.h>

#include "models/library/rules/rules_reader.h"
#include "models/library/rules/ucc_tune.h"

enum { MAX_LINE = 499 };

#define PREFIX "UCC_TL_UCP_"

enum { TEAM_SIZE, PPN, SOCKET, NODES, N_TESTS };
static const char *const test_names[N_TESTS] = {"team_size", "ppn", "sock", "nnodes"};

/* The first holds what stands before any header. */
typedef struct {
    gint64 ranges[N_TESTS][2];
    gboolean unknowable; /* it tests the processor */
    int line;
    GHashTable *values;
} Section;

static void section_free(gpointer data)
{
    g_hash_table_unref(((Section *)data)->values);
    g_free(data);
}

static Section *add_section(Rules *rules, int line)
{
    Section *section = g_new0(Section, 1);
    for (int i = 0; i < N_TESTS; i++)
        section->ranges[i][1] = G_MAXINT64;
    section->line = line;
    section->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_ptr_array_add(rules->sections, section);
    return section;
}

static gboolean read_test(Rules *rules, Section *section, const char *word)
{
    if (g_str_has_prefix(word, "vendor=") || g_str_has_prefix(word, "model=")) {
        section->unknowable = TRUE;
        return rules_report(rules, FINDING_CAUTION, section->line,
                            "sections that test the vendor or model of the processor are left out "
                            "of the audit; remove those tests to include one");
    }
    for (int i = 0; i < N_TESTS; i++) {
        gsize length = strlen(test_names[i]);
        if (g_str_has_prefix(word, test_names[i]) && word[length] == '=' &&
            ucc_parse_range(word + length + 1, FALSE, section->ranges[i]))
            return TRUE;
    }
    return rules_report(rules, FINDING_DROPPED, section->line,
                        "\"%.60s\" is no test of a section, which takes numbers and ranges for "
                        "team_size, ppn, sock and nnodes",
                        word);
}

static gboolean read_header(Rules *rules, char *text, int line)
{
    char *end = strchr(text, ']');
    if (!end)
        return rules_report(rules, FINDING_DROPPED, line, "the section's header lacks its ]");
    *end = '\0';
    Section *section = add_section(rules, line);
    g_auto(GStrv) words = g_strsplit_set(text + 1, " \t", -1);
    for (char **word = words; *word; word++) {
        if (**word && !read_test(rules, section, *word))
            return FALSE;
    }
    return TRUE;
}

static gboolean overlap(const Section *a, const Section *b)
{
    gboolean all = !a->unknowable && !b->unknowable;
    for (int i = 0; i < N_TESTS; i++)
        all &= a->ranges[i][0] <= b->ranges[i][1] && b->ranges[i][0] <= a->ranges[i][1];
    /* A team on one node has all its ranks there. */
    return all && !(MIN(a->ranges[NODES][1], b->ranges[NODES][1]) == 1 &&
                    MIN(a->ranges[PPN][1], b->ranges[PPN][1]) <
                        MAX(a->ranges[TEAM_SIZE][0], b->ranges[TEAM_SIZE][0]));
}

static void lint_against_earlier(Rules *rules, const char *name, int line)
{
    const Section *own = rules->sections->pdata[rules->sections->len - 1];
    for (guint i = 0; i + 1 < rules->sections->len; i++) {
        const Section *other = rules->sections->pdata[i];
        if (!g_hash_table_contains(other->values, name))
            continue;
        if (i == 0 && g_str_equal(name, PREFIX "TUNE"))
            rules_report(rules, FINDING_MISREAD, line,
                         "the TUNE before the first section hides that of every section");
        else if (i > 0 && overlap(own, other))
            rules_report(rules, FINDING_CAUTION, line,
                         "the section at line %d sets %s for some of the same teams; UCC applies "
                         "them in no fixed order, and the audit takes the first",
                         other->line, name);
    }
}

static void lint_value(Rules *rules, const char *name, const char *value, int line)
{
    g_autoptr(GError) error = NULL;
    UccChoice unused;
    if (g_str_equal(name, PREFIX "TUNE") &&
        !ucc_tune_choose(rules->library, value, NULL, &unused, &error))
        rules_report(rules, FINDING_MISREAD, line, "UCC discards this whole TUNE: %s",
                     error->message);
    gboolean followed = g_str_equal(name, PREFIX "TUNE");
    const LibraryAlgorithm *algorithm = NULL;
    while ((algorithm = library_next_algorithm(rules->library, NULL, algorithm))) {
        const LibraryParam *radix = algorithm->params[0];
        if (!radix || !g_str_has_prefix(name, PREFIX) ||
            !g_str_equal(name + strlen(PREFIX), radix->key))
            continue;
        followed = TRUE;
        if (radix->per_job && rules->sections->len > 1)
            rules_report(rules, FINDING_CAUTION, line, "%s has no effect inside a section", name);
        else if (radix->per_job && strchr(value, ':'))
            rules_report(rules, FINDING_ABORTS, line, "%s takes one number; a range hangs the job",
                         name);
    }
    if (!followed)
        rules_report(rules, FINDING_CAUTION, line, "the audit leaves out %.80s", name);
}

static gboolean read_line(Rules *rules, char *text, int line)
{
    if (strlen(text) >= MAX_LINE)
        return rules_report(rules, FINDING_DROPPED, line,
                            "UCC reads lines of at most %d characters, and the job then runs "
                            "without UCC",
                            MAX_LINE);
    char *comment = strstr(text, " ;");
    if (comment)
        *comment = '\0';
    g_strstrip(text);
    if (!*text || *text == '#' || *text == ';')
        return TRUE;
    if (*text == '[')
        return read_header(rules, text, line);
    char *value = strchr(text, '=');
    if (!value)
        return rules_report(rules, FINDING_DROPPED, line, "a line must be NAME=VALUE");
    *value++ = '\0';
    const Section *section = rules->sections->pdata[rules->sections->len - 1];
    if (!g_hash_table_insert(section->values, g_strdup(g_strchomp(text)),
                             g_strdup(g_strchug(value))))
        return rules_report(rules, FINDING_DROPPED, line,
                            "%.80s is set twice, and the job then runs without UCC", text);
    lint_against_earlier(rules, text, line);
    lint_value(rules, text, value, line);
    return TRUE;
}

gboolean rules_read_ucc(Rules *rules, const char *text)
{
    rules->sections = g_ptr_array_new_with_free_func(section_free);
    add_section(rules, 0);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        if (!read_line(rules, lines[i], i + 1))
            return FALSE;
    }
    return TRUE;
}

/* `ppn` must hold both the emptiest and the fullest node. A node is taken as one socket. */
static gboolean section_holds(const Section *section, const LibraryCall *call)
{
    LibraryNodes nodes = call->nodes;
    int emptiest = nodes.interleaved ? call->ranks / nodes.nodes
                                     : MAX(1, call->ranks - (nodes.nodes - 1) * nodes.ppn);
    const int least[N_TESTS] = {call->ranks, emptiest, emptiest, nodes.nodes};
    const int most[N_TESTS] = {call->ranks, nodes.ppn, nodes.ppn, nodes.nodes};
    gboolean holds = !section->unknowable;
    for (int i = 0; i < N_TESTS; i++)
        holds &= section->ranges[i][0] <= least[i] && most[i] <= section->ranges[i][1];
    return holds;
}

static const char *value_for(const Rules *rules, const LibraryCall *call, const char *variable,
                             gboolean per_job)
{
    g_autofree char *name = g_strconcat(PREFIX, variable, NULL);
    for (guint i = 0; i < (per_job ? 1 : rules->sections->len); i++) {
        const Section *section = rules->sections->pdata[i];
        const char *value = g_hash_table_lookup(section->values, name);
        if (value && section_holds(section, call))
            return value;
    }
    return NULL;
}

/* Without a variable: 4 or 8 where that is fixed, and else what suits the team. */
static gint64 usual_radix(const LibraryAlgorithm *algorithm, const LibraryCall *call)
{
    gboolean automatic = g_str_equal(algorithm->collective, "allgather") ||
                         g_str_has_suffix(algorithm->name, "_knomial");
    if (automatic)
        return ucc_automatic_radix(call->ranks, call->nodes.ppn);
    return g_str_equal(algorithm->collective, "barrier") ? 8 : 4;
}

const char *rules_ask_ucc(const Rules *rules, const LibraryCall *call)
{
    const Library *library = rules->library;
    const char *tune = value_for(rules, call, "TUNE", FALSE);
    UccChoice choice = {0};
    if (tune)
        ucc_tune_choose(library, tune, call, &choice, NULL);
    if (choice.disabled)
        return RULES_NOT_SIMULATED;
    const LibraryAlgorithm *algorithm = choice.algorithm;
    if (!algorithm) {
        g_autofree char *built_in = library_resolve(&(LibraryJob){.library = library}, call, NULL);
        algorithm = built_in ? library_algorithm_for(library, call->collective, built_in) : NULL;
    }
    /* An algorithm that MPI's calls never meet the needs of has no name in collsim. */
    if (algorithm && algorithm->redirects[0].instead && algorithm->redirects[0].when == WHEN_ALWAYS)
        algorithm =
            library_algorithm_named(library, call->collective, algorithm->redirects[0].instead);
    const LibraryParam *param = algorithm ? algorithm->params[0] : NULL;
    const char *value = param ? value_for(rules, call, param->key, param->per_job) : NULL;
    gint64 radix = value ? ucc_radix_for(library, value, call) : 0;
    if (!choice.algorithm && !radix)
        return NULL;
    radix = param ? CLAMP(radix ? radix : usual_radix(algorithm, call), param->min, param->max) : 0;
    g_autofree char *values = g_strdup_printf(":radix=%" G_GINT64_FORMAT, radix);
    g_autofree char *spec = library_algorithm_spec(algorithm, values);
    return spec ? g_intern_string(spec) : RULES_NOT_SIMULATED;
}
