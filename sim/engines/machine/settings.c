#include "sim/engines/machine/settings.h"

#include <simgrid/forward.h> /* which version.h needs */
#include <simgrid/version.h>
#include <string.h>

#include "models/support/error.h"
#include "sim/engines/machine/factors.h"

#define MERGES_FACTOR_KEYS (SIMGRID_VERSION >= 33400)

const FactorKeys factor_keys[N_FACTORS] = {
    [FACTOR_OF_LATENCY] = {"smpi/lat-factor", "network/latency-factor"},
    [FACTOR_OF_BANDWIDTH] = {"smpi/bw-factor", "network/bandwidth-factor"}};

gboolean settings_model_has_factors_by_size(const char *model)
{
    return g_str_equal(model, "SMPI") || g_str_equal(model, "IB");
}

typedef struct {
    const char *key, *value;
} DefaultSetting;

/* docs/smpi.md gives the wrong answer that each of these prevents. */
static const DefaultSetting defaults[] = {
    {"network/model", "SMPI"},
    {"smpi/bw-factor", "0:1"},
    {"smpi/lat-factor", "0:1"},
    {"network/crosstraffic", "0"},
    {"network/TCP-gamma", "0"},
    {"network/loopback-bw", "1e10"},
    {"network/loopback-lat", "1e-7"},
    {"smpi/os", "0:2e-7:0"},
    {"smpi/ois", "0:2e-7:0"},
    {"smpi/or", "0:2e-7:0"},
    {EAGER_LIMIT_KEY, "65536"},
    {EARLY_DEPARTURE_KEY, "65536"},
    {"smpi/wtime", "0"},
    {"smpi/test", "1e-8"},
    {"smpi/iprobe", "1e-8"},
    {"surf/precision", "1e-12"},
    {COPY_RATE_KEY, "10GBps"},
    {REDUCE_RATE_KEY, "5GBps"},
};

/* Without these a result would depend on the machine that simulates. */
static const DefaultSetting fixed[] = {
    {"smpi/simulate-computation", "no"},
    {"smpi/privatization", "no"},
    {"contexts/nthreads", "1"},
    {"smpi/auto-shared-malloc-thresh", "0"},
};

static JsonObject *given_settings(const Setup *setup, const PlatformFile *file)
{
    JsonObject *given = json_object_new();
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(file->config), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next)
        json_object_set_string_member(given, key->data,
                                      g_hash_table_lookup(file->config, key->data));
    for (char **setting = setup->settings; setting && *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, ":", 2);
        json_object_set_string_member(given, parts[0], parts[1]);
    }
    return given;
}

static void follow(JsonObject *given, const char *key, const char *leader)
{
    if (!json_object_has_member(given, key) && json_object_has_member(given, leader))
        json_object_set_string_member(given, key, json_object_get_string_member(given, leader));
}

/* A platform written for a later SimGrid gives its factors by size under the merged keys. */
static gboolean separate_factors(JsonObject *given, SetupReply *reply, GError **error)
{
    const char *model = json_object_get_string_member_with_default(given, "network/model", "SMPI");
    gboolean wants_sizes = settings_model_has_factors_by_size(model);
    for (const FactorKeys *keys = factor_keys; keys < factor_keys + N_FACTORS; keys++) {
        const char *text = json_object_get_string_member_with_default(given, keys->constant, NULL);
        gboolean has_sizes = text && strchr(text, ':');
        if (has_sizes && !wants_sizes)
            return fail_input(error, "%s: the model %s takes one number, not '%s'", keys->constant,
                              model, text);
        if (has_sizes) {
            json_object_set_string_member(given, keys->by_size, text);
            json_object_remove_member(given, keys->constant);
        } else if (text && wants_sizes) {
            g_autofree char *remedy =
                g_strdup_printf("%s has no effect in the model %s; set %s to 0:%s", keys->constant,
                                model, keys->by_size, text);
            setup_reply_add_note(reply, remedy);
        }
    }
    return TRUE;
}

static gboolean reconcile_thresholds(JsonObject *given, JsonObject *settings, GError **error)
{
    const char *early = json_object_get_string_member(settings, EARLY_DEPARTURE_KEY);
    const char *eager = json_object_get_string_member(settings, EAGER_LIMIT_KEY);
    if (g_ascii_strtoll(early, NULL, 0) <= g_ascii_strtoll(eager, NULL, 0))
        return TRUE;
    if (json_object_has_member(given, EAGER_LIMIT_KEY))
        return fail_input(error, "%s (%s) may not exceed %s (%s)", EARLY_DEPARTURE_KEY, early,
                          EAGER_LIMIT_KEY, eager);
    json_object_set_string_member(settings, EAGER_LIMIT_KEY, early);
    return TRUE;
}

static gboolean complete_factors(JsonObject *settings, GError **error)
{
    static const char *const keys[] = {"smpi/os", "smpi/ois", "smpi/or", "smpi/bw-factor",
                                       "smpi/lat-factor"};
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *text =
            factors_complete(keys[i], json_object_get_string_member(settings, keys[i]),
                             !g_str_has_suffix(keys[i], "-factor"), error);
        if (!text)
            return FALSE;
        json_object_set_string_member(settings, keys[i], text);
    }
    return TRUE;
}

static gboolean check_given(const Setup *setup, JsonObject *given, GError **error)
{
    static const char *const rates[] = {"network/loopback-bw", "network/bandwidth-factor"};
    for (char **setting = setup->settings; setting && *setting; setting++) {
        g_autofree char *key = g_strndup(*setting, strcspn(*setting, ":"));
        if (!setting_key_check_ours(key, error)) {
            g_prefix_error(error, "--cfg: ");
            return FALSE;
        }
    }
    for (guint i = 0; i < G_N_ELEMENTS(rates); i++) {
        const char *text = json_object_get_string_member_with_default(given, rates[i], "1");
        char *end;
        if (g_ascii_strtod(text, &end) <= 0 && end != text && !*end)
            return fail_input(error, "%s: at zero bandwidth no message arrives; give more than %s",
                              rates[i], text);
    }
    return TRUE;
}

JsonObject *settings_resolve(const Setup *setup, const PlatformFile *file, SetupReply *reply,
                             GError **error)
{
    g_autoptr(JsonObject) given = given_settings(setup, file);
    if (!check_given(setup, given, error) || !separate_factors(given, reply, error))
        return NULL;
    follow(given, "smpi/ois", "smpi/os");
    follow(given, EARLY_DEPARTURE_KEY, EAGER_LIMIT_KEY);

    g_autoptr(JsonObject) settings = json_object_new();
    for (guint i = 0; i < G_N_ELEMENTS(defaults); i++)
        json_object_set_string_member(settings, defaults[i].key, defaults[i].value);
    g_autoptr(GList) keys = json_object_get_members(given);
    for (const GList *key = keys; key; key = key->next)
        json_object_set_string_member(settings, key->data,
                                      json_object_get_string_member(given, key->data));
    for (guint i = 0; i < G_N_ELEMENTS(fixed); i++) {
        const char *asked = json_object_get_string_member_with_default(given, fixed[i].key, NULL);
        if (asked &&
            !g_strv_contains((const char *[]){fixed[i].value, "0", "off", "false", NULL}, asked)) {
            g_autofree char *text = g_strdup_printf("%s stays %s, so that results repeat",
                                                    fixed[i].key, fixed[i].value);
            setup_reply_add_note(reply, text);
        }
        json_object_remove_member(settings, fixed[i].key);
    }
    if (!reconcile_thresholds(given, settings, error) || !complete_factors(settings, error))
        return NULL;
    return g_steal_pointer(&settings);
}

static void add_argument(GStrvBuilder *arguments, const char *key, const char *value)
{
    g_autofree char *argument = g_strdup_printf("--cfg=%s:%s", key, value);
    g_strv_builder_add(arguments, argument);
}

/* Where two keys have become one, that which the model does not read would replace the other. */
static gboolean is_shadowed(JsonObject *settings, const char *key)
{
    gboolean by_size = settings_model_has_factors_by_size(
        json_object_get_string_member(settings, "network/model"));
    for (const FactorKeys *keys = factor_keys; keys < factor_keys + N_FACTORS; keys++)
        if (g_str_equal(key, by_size ? keys->constant : keys->by_size))
            return MERGES_FACTOR_KEYS;
    return FALSE;
}

GStrv settings_to_arguments(JsonObject *settings)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add_many(arguments, "collsim-smpi", "--log=root.thresh:error",
                            "--log=root.fmt:%m%n", "--log=no_loc", "--log=xbt_cfg.thresh:info",
                            NULL);
    g_autoptr(GList) keys = json_object_get_members(settings);
    for (const GList *key = keys; key; key = key->next)
        if (!setting_key_is_ours(key->data) && !is_shadowed(settings, key->data))
            add_argument(arguments, key->data, json_object_get_string_member(settings, key->data));
    for (guint i = 0; i < G_N_ELEMENTS(fixed); i++)
        add_argument(arguments, fixed[i].key, fixed[i].value);
    return g_strv_builder_end(arguments);
}

void settings_locate(const Setup *setup, const PlatformFile *file, GError **error)
{
    g_autofree char *key = g_strndup((*error)->message, strcspn((*error)->message, ": "));
    gsize line = GPOINTER_TO_SIZE(g_hash_table_lookup(file->config_lines, key));
    if (setup_get(setup, key))
        g_prefix_error(error, "--cfg ");
    else if (line)
        g_prefix_error(error, "%s:%zu: ", setup->platform, line);
}

/* The first group of each match, as a NULL-terminated array. */
static GPtrArray *find_all(const char *pattern, const char *text)
{
    GPtrArray *found = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

gboolean settings_explain_refusal(const char *log, GError **error)
{
    /* SimGrid announces each setting before it applies it, and lists its keys after a bad one. */
    g_autoptr(GPtrArray) applied = find_all("^Configuration change: Set '(.*?)' to ", log);
    g_autoptr(GPtrArray) known = find_all("^ +(\\S+): \\((?:boolean|int|double|string)\\)", log);
    g_autoptr(GPtrArray) causes = find_all(
        "^(?!Configuration change|Option \\S+ has been renamed)(?:Uncaught exception \\S+: )?(.+)",
        log);
    if (applied->len == 0 || causes->len == 0)
        return fail_input(error, "SimGrid refuses a setting: %s", log);
    const char *key = applied->pdata[applied->len - 1];
    if (known->len == 0)
        return fail_input(error, "%s: SimGrid refuses the value: %s", key,
                          (char *)causes->pdata[0]);
    g_autofree char *remedy = setting_key_remedy(key, (const char **)known->pdata);
    return fail_input(error, "%s: this version of SimGrid has no such setting; %s", key, remedy);
}
