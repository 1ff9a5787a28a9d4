#include "models/platform/conditions.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/lists.h"
#include "models/support/units.h"

#define MAX_SKEW_SECONDS 1e3
#define MAX_NOISE_PERCENT 1000
#define MAX_SLOWDOWN 1e6

const char *const condition_names[N_CONDITIONS + 1] = {"skew",    "noise",   "seed",   "allocation",
                                                       "routing", "degrade", "sharing"};

static gboolean parse_word(const char *text, const char *const *words, int *index, GError **error)
{
    if ((*index = list_find(words, text)) >= 0)
        return TRUE;
    g_autofree char *all = g_strjoinv(", ", (GStrv)words);
    return fail_input(error, "'%s' is not one of %s", text, all);
}

static gboolean parse_factor(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end != text && (!*end || g_str_equal(end + strspn(end, " "), "x"));
}

static void degradation_clear(gpointer degradation)
{
    g_free(((Degradation *)degradation)->name);
}

/* Nothing gets faster, so "half the speed" and "twice the time" can share one notation. */
static gboolean parse_degradations(const char *text, GArray **degradations, GError **error)
{
    *degradations = g_array_new(FALSE, FALSE, sizeof(Degradation));
    g_array_set_clear_func(*degradations, degradation_clear);
    g_auto(GStrv) items = g_strsplit(*text ? text : " ", ",", -1);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **item = items; *item; item++) {
        const char *colon = strrchr(g_strstrip(*item), ':');
        double factor;
        if (!colon || colon == *item || !parse_factor(colon + 1, &factor) ||
            !(factor >= 1 / MAX_SLOWDOWN && factor <= MAX_SLOWDOWN))
            return fail_input(error,
                              "'%s' is not HOST-OR-LINK:FACTOR; node-3:4 and node-3:0.25 both "
                              "leave node-3 a quarter of its speed",
                              *item);
        Degradation each = {g_strndup(*item, colon - *item), MAX(factor, 1 / factor)};
        g_array_append_val(*degradations, each);
        if (!g_hash_table_add(names, each.name))
            return fail_input(error, "%s is named twice; give it one factor", each.name);
    }
    return TRUE;
}

gboolean conditions_parse(Conditions *conditions, Condition condition, const char *text,
                          GError **error)
{
    guint64 seed = 0;
    int method = 0;
    gboolean parsed;
    switch (condition) {
    case CONDITION_SKEW:
        return units_parse_time(text, &conditions->skew, error) &&
               (conditions->skew <= MAX_SKEW_SECONDS ||
                fail_input(error, "%s is above the limit of %g s", text, MAX_SKEW_SECONDS));
    case CONDITION_NOISE:
        return units_parse_percent(text, MAX_NOISE_PERCENT, &conditions->noise, error);
    case CONDITION_SEED:
        parsed = g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &seed, NULL);
        conditions->seed = (guint32)seed;
        return parsed ||
               fail_input(error, "'%s' is not a whole number from 0 to %u", text, G_MAXUINT32);
    case CONDITION_ALLOCATION:
        return parse_word(text, (const char *[]){"compact", "scattered", NULL},
                          &conditions->scattered, error);
    case CONDITION_ROUTING:
        return parse_word(text, (const char *[]){"static", "adaptive", NULL}, &conditions->adaptive,
                          error);
    case CONDITION_DEGRADE:
        conditions_clear(conditions);
        return parse_degradations(text, &conditions->degradations, error);
    default:
        parsed =
            parse_word(text, (const char *[]){"auto", "exact", "per-link", NULL}, &method, error);
        conditions->sharing = method;
        return parsed;
    }
}

void conditions_clear(Conditions *conditions)
{
    g_clear_pointer(&conditions->degradations, g_array_unref);
}
