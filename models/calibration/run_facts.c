#include "models/calibration/run_facts.h"

#include <string.h>

#include "models/calibration/measurements.h"
#include "models/support/error.h"
#include "models/support/lists.h"

enum { MOST = 1 << 24 };

static gboolean set_number(int *number, const char *key, const char *value, GError **error)
{
    guint64 parsed;
    if (!g_ascii_string_to_unsigned(value, 10, 1, MOST, &parsed, NULL))
        return fail_input(error, "%s must be one whole number from 1 to %d, not '%s'", key, MOST,
                          value);
    *number = (int)parsed;
    return TRUE;
}

/* NULL for `choices` takes any word. */
static gboolean set_word(const char **word, const char *key, const char *value,
                         const char *const *choices, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    *word = g_intern_string(lower);
    if (!choices || g_strv_contains(choices, lower))
        return *lower || fail_input(error, "%s is empty", key);
    g_autofree char *known = g_strjoinv(", ", (char **)choices);
    return fail_input(error, "the %s '%s' is not one of %s", key, value, known);
}

gboolean run_facts_set(RunFacts *facts, const char *key, const char *value, GError **error)
{
    const struct {
        const char *key;
        int *number;
        const char **word;
        const char *const *choices;
    } members[] = {
        {"ranks", .number = &facts->ranks},
        {"ppn", .number = &facts->ppn},
        {"nodes", .number = &facts->nodes},
        {"pairs", .number = &facts->pairs},
        {"window", .number = &facts->window},
        {"cores", .number = &facts->cores},
        {"placement", NULL, &facts->placement, (const char *[]){"block", "cyclic", NULL}},
        {"level", NULL, &facts->level, pair_level_names},
        {"collective", .word = &facts->collective},
        {"algorithm", .word = &facts->algorithm},
    };
    if (!value)
        return TRUE;
    if (g_str_equal(key, "library")) {
        g_autofree char *choice = g_strconcat("default:", value, NULL);
        return set_word(&facts->algorithm, key, choice, NULL, error);
    }
    g_autoptr(GString) keys = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(members); i++) {
        if (members[i].number && g_str_equal(key, members[i].key))
            return set_number(members[i].number, key, value, error);
        if (members[i].word && g_str_equal(key, members[i].key))
            return set_word(members[i].word, key, value, members[i].choices, error);
        g_string_append_printf(keys, "%s, ", members[i].key);
    }
    return fail_input(error, "'%s' is not one of %slibrary", key, keys->str);
}

static gboolean set_all(RunFacts *facts, const char *list, GError **error)
{
    g_auto(GStrv) entries = list_split(list);
    if (strstr(list, "library=") && strstr(list, "algorithm="))
        return fail_input(error, "library= names the default's choice, so it cannot stand beside "
                                 "algorithm=; give --library");
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) sides = g_strsplit(*entry, "=", 2);
        if (g_strv_length(sides) != 2)
            return fail_input(error, "'%s' is not KEY=VALUE", *entry);
        if (!run_facts_set(facts, sides[0], sides[1], error))
            return FALSE;
    }
    return TRUE;
}

/* Any two of ranks, ppn and nodes give the third, so the file's own must displace the others. */
static gboolean reconcile(RunFacts *facts, const RunFacts *own, GError **error)
{
    if (own->nodes && own->ranks && !own->ppn)
        facts->ppn = 0;
    if (own->nodes && !own->ranks && facts->ppn)
        facts->ranks = (int)MIN((gint64)own->nodes * facts->ppn, MOST);
    if (own->nodes && own->ranks && own->ppn && (own->ranks - 1) / own->ppn + 1 != own->nodes)
        return fail_input(error, "%d ranks at %d a node are not %d nodes", own->ranks, own->ppn,
                          own->nodes);
    return TRUE;
}

char *run_facts_split(const char *argument, RunFacts *facts, GError **error)
{
    const char *colon = strchr(argument, ':');
    while (colon && !g_regex_match_simple("^:[a-z]+=", colon, G_REGEX_RAW, 0))
        colon = strchr(colon + 1, ':');
    if (!colon || g_file_test(argument, G_FILE_TEST_EXISTS))
        return g_strdup(argument);
    RunFacts own = {0};
    if (set_all(&own, colon + 1, error) && set_all(facts, colon + 1, error) &&
        reconcile(facts, &own, error))
        return g_strndup(argument, colon - argument);
    g_prefix_error(error, "%s: ", argument);
    return NULL;
}

int run_facts_ppn(const RunFacts *facts, int ranks)
{
    return facts->ppn || !facts->nodes || ranks == 0 ? facts->ppn : (ranks - 1) / facts->nodes + 1;
}
