#include "sim/engines/machine/setting_keys.h"

#include <string.h>

#include "algorithms/catalog.h"
#include "models/support/error.h"
#include "sim/engines/machine/effects.h"
#include "sim/support/names.h"

/* Keys of other SimGrid versions, and what 3.32 calls them; NULL if it has nothing like them. Those
 * that only had _ for - need no entry. */
static const struct {
    const char *other, *here;
} renamed[] = {
    {"smpi/running-power", "smpi/host-speed"},
    {"smpi/privatize-global-variables", "smpi/privatization"},
    {"smpi/use-shared-malloc", "smpi/shared-malloc"},
    {"smpi/async-small-thres", "smpi/async-small-thresh"},
    {"smpi/send-is-detached-thres", "smpi/send-is-detached-thresh"},
    {"smpi/barrier-finalization", "smpi/finalization-barrier"},
    {"precision/timing", "surf/precision"},
    {"precision/work-amount", "maxmin/precision"},
    {"workstation/model", "host/model"},
    {"storage/model", "disk/model"},
    {"TCP-gamma", "network/TCP-gamma"},
    {"verbose-exit", "debug/verbose-exit"},
    {"clean-atexit", "debug/clean-atexit"},
    {"network/sender-gap", NULL},
    {"network/coordinates", NULL},
    {"contexts/parallel-threshold", NULL},
    {"surf/nthreads", NULL},
};

static GStrv our_keys(void)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    g_strv_builder_addv(keys, (const char **)effect_keys());
    g_strv_builder_add_many(keys, COPY_RATE_KEY, REDUCE_RATE_KEY, NULL);
    return g_strv_builder_end(keys);
}

gboolean setting_key_is_ours(const char *key)
{
    return g_str_equal(key, COPY_RATE_KEY) || g_str_equal(key, REDUCE_RATE_KEY) ||
           g_strv_contains(effect_keys(), key);
}

const char *setting_key_resembles_ours(const char *key)
{
    /* The name without its family, or in a family that is misspelt. */
    g_auto(GStrv) parts = g_strsplit_set(key, "/.:", 2);
    if (!parts[0])
        return NULL;
    g_autofree char *name = names_fold(parts[parts[1] != NULL]);
    g_auto(GStrv) keys = our_keys();
    for (char **ours = keys; *ours; ours++) {
        g_autofree char *own_name = names_fold(strchr(*ours, '/') + 1);
        if (g_str_equal(name, own_name))
            return g_intern_string(*ours);
    }
    gboolean in_family = g_regex_match_simple("^coll?[-_]?sim", key, G_REGEX_CASELESS, 0);
    return in_family ? g_intern_string(coll_nearest_name(key, (const char **)keys)) : NULL;
}

gboolean setting_key_check_ours(const char *key, GError **error)
{
    if (!g_str_has_prefix(key, "collsim/") || setting_key_is_ours(key))
        return TRUE;
    const char *meant = setting_key_resembles_ours(key);
    if (meant)
        return fail_input(error, "unknown property %s; did you mean %s?", key, meant);
    g_auto(GStrv) keys = our_keys();
    g_autofree char *all = g_strjoinv(", ", keys);
    return fail_input(error, "unknown property %s; there are %s", key, all);
}

gboolean setting_key_is_simgrids(const char *key)
{
    /* Not plugin/: its keys are also properties of a host. */
    return g_regex_match_simple(
        "^\\s*(--cfg=)?(smpi|network|surf|maxmin|bmf|precision|cpu|host|disk|"
        "contexts|tracing|debug|ns3)[/.:]",
        key, G_REGEX_CASELESS, 0);
}

char *setting_key_remedy(const char *key, const char *const *known)
{
    g_autofree char *folded = names_fold(key);
    for (guint i = 0; i < G_N_ELEMENTS(renamed); i++) {
        g_autofree char *other = names_fold(renamed[i].other);
        if (g_str_equal(folded, other))
            return renamed[i].here ? g_strdup_printf("it is called %s here", renamed[i].here)
                                   : g_strdup("it is obsolete, so remove it");
    }
    int same = names_find("key", key, known, NULL);
    const char *meant = same >= 0 ? known[same] : setting_key_resembles_ours(key);
    meant = meant ? meant : coll_nearest_name(key, known);
    return meant ? g_strdup_printf("did you mean %s?", meant)
                 : g_strdup("remove it, or correct it after SimGrid's manual");
}
