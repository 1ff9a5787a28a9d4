#include "sim/tools/check/traits.h"

#include "models/support/json.h"

static char *trait_of(JsonObject *description, const char *key)
{
    JsonNode *value = json_object_get_member(description, key);
    if (!value)
        return g_strconcat("no ", key, NULL);
    if (json_node_get_value_type(value) == G_TYPE_STRING)
        return g_strjoin(" ", key, json_node_get_string(value), NULL);
    gint64 number = json_node_get_value_type(value) == G_TYPE_INT64 ? json_node_get_int(value) : 0;
    if (g_str_equal(key, "root") && number > 0)
        return g_strdup("root above 0");
    if (g_str_equal(key, "count") && number > 1) {
        gint64 least = (gint64)1 << (g_bit_storage(number) - 1);
        return g_strdup_printf("count %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, least,
                               2 * least - 1);
    }
    g_autofree char *text = json_node_to_text(value, 0);
    return g_strjoin(" ", key, text, NULL);
}

static JsonObject *describe(const Verdict *verdict, guint index, const ReportContext *context)
{
    return report_trial(&verdict->subject,
                        &g_array_index(verdict->judged, JudgedTrial, index).trial, context);
}

static gboolean has_kind(const Verdict *verdict, guint index, FindingKind kind)
{
    return g_array_index(verdict->judged, JudgedTrial, index).kinds >> kind & 1;
}

/* A dimension is left out of a description where it has its plain value. */
static GPtrArray *all_keys(const Verdict *verdict, const ReportContext *context)
{
    GPtrArray *keys = g_ptr_array_new();
    for (guint i = 0; i < verdict->judged->len; i++) {
        g_autoptr(JsonObject) description = describe(verdict, i, context);
        g_autoptr(GList) members = json_object_get_members(description);
        for (const GList *member = members; member; member = member->next) {
            const char *key = g_intern_string(member->data);
            if (!g_str_equal(key, "reproduce") && !g_ptr_array_find(keys, key, NULL))
                g_ptr_array_add(keys, (gpointer)key);
        }
    }
    return keys;
}

GStrv traits_spared(const Verdict *verdict, FindingKind kind, const ReportContext *context)
{
    g_autoptr(GPtrArray) keys = all_keys(verdict, context);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) spared = g_strv_builder_new();
    for (int failing = TRUE; failing >= FALSE; failing--) {
        for (guint i = 0; i < verdict->judged->len; i++) {
            if (has_kind(verdict, i, kind) != failing)
                continue;
            g_autoptr(JsonObject) description = describe(verdict, i, context);
            for (guint k = 0; k < keys->len; k++) {
                char *trait = trait_of(description, keys->pdata[k]);
                if (g_hash_table_add(seen, trait) && !failing)
                    g_strv_builder_add(spared, trait);
            }
        }
    }
    return g_strv_builder_end(spared);
}

char *traits_find_spread(const Verdict *verdict, FindingKind kind, const ReportContext *context,
                         GStrv spared, gint64 most_ranks, gint64 most_count)
{
    if (!spared || !*spared)
        return NULL;
    g_autoptr(GPtrArray) keys = all_keys(verdict, context);
    for (guint i = 0; i < verdict->judged->len; i++) {
        const Case *trial = &g_array_index(verdict->judged, JudgedTrial, i).trial;
        if (!has_kind(verdict, i, kind) || trial->ranks > most_ranks || trial->count > most_count)
            continue;
        g_autoptr(JsonObject) description = describe(verdict, i, context);
        for (guint k = 0; k < keys->len; k++) {
            g_autofree char *trait = trait_of(description, keys->pdata[k]);
            if (g_strv_contains((const char **)spared, trait))
                return g_strdup_printf("it now also occurs with %s, as in %s", trait,
                                       json_object_get_string_member(description, "reproduce"));
        }
    }
    return NULL;
}
