#include "sim/tools/check/known.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/json.h"
#include "sim/support/names.h"
#include "sim/tools/check/traits.h"

#define FORMAT "collsim-known-findings"
enum { FORMAT_VERSION = 1 };

static const char *text_of(JsonObject *object, const char *key)
{
    return json_object_get_string_member_with_default(object, key, "");
}

static gboolean check_texts(JsonArray *texts, GError **error)
{
    for (guint i = 0; texts && i < json_array_get_length(texts); i++)
        if (json_node_get_value_type(json_array_get_element(texts, i)) != G_TYPE_STRING)
            return fail_input(error, "\"not_with\" must hold strings");
    return texts != NULL;
}

static gboolean check_entry(JsonObject *entry, GError **error)
{
    static const char *const texts[] = {"code", "example", "comment", NULL};
    static const char *const numbers[] = {"cases", "failed", "most_ranks", "most_count", NULL};
    static const char *const keys[] = {"collective", "algorithm",  "kind",     "code",
                                       "example",    "comment",    "cases",    "failed",
                                       "most_ranks", "most_count", "not_with", NULL};
    const char *kinds[FINDING_UNDECIDED + 1] = {0}, *collective, *kind;
    memcpy(kinds, finding_names, FINDING_UNDECIDED * sizeof *kinds);
    CollCollective parsed;
    int kind_index;
    if (!json_check_keys(entry, keys, error) || !json_need_string(entry, "algorithm", error) ||
        !(collective = json_need_string(entry, "collective", error)) ||
        !case_parse_collective(collective, &parsed, error) ||
        !(kind = json_need_string(entry, "kind", error)) ||
        (kind_index = names_find("kind", kind, kinds, error)) < 0)
        return FALSE;
    json_object_set_string_member(entry, "collective", coll_collectives[parsed].name);
    json_object_set_string_member(entry, "kind", kinds[kind_index]);
    for (const char *const *key = texts; *key; key++)
        if (json_object_has_member(entry, *key) && !json_need_string(entry, *key, error))
            return FALSE;
    for (const char *const *key = numbers; *key; key++)
        if (json_object_has_member(entry, *key) &&
            !json_need_int(entry, *key, 0, G_MAXINT64, &(gint64){0}, error))
            return FALSE;
    return !json_object_has_member(entry, "not_with") ||
           check_texts(json_need_array(entry, "not_with", error), error);
}

JsonArray *known_from_json(JsonNode *root, GError **error)
{
    JsonObject *document = json_document_open(root, FORMAT, FORMAT_VERSION, error);
    JsonArray *known = document ? json_need_objects(document, "findings", error) : NULL;
    for (guint i = 0; known && i < json_array_get_length(known); i++) {
        if (!check_entry(json_array_get_object_element(known, i), error)) {
            g_prefix_error(error, "finding %u: ", i + 1);
            return NULL;
        }
    }
    return known ? json_array_ref(known) : NULL;
}

JsonArray *known_read(const char *path, GError **error)
{
    g_autoptr(JsonNode) root = json_read_file(path, error);
    JsonArray *known = root ? known_from_json(root, error) : NULL;
    if (root && !known)
        g_prefix_error(error, "%s: ", path);
    return known;
}

gboolean known_write(const char *path, JsonArray *known, GError **error)
{
    g_autoptr(JsonObject) document = json_document_new(FORMAT, FORMAT_VERSION);
    json_object_set_array_member(document, "findings", json_array_ref(known));
    return json_write_file(path, document, error);
}

static gboolean is_about(JsonObject *entry, JsonObject *row)
{
    return g_str_equal(text_of(entry, "collective"), text_of(row, "collective")) &&
           g_str_equal(text_of(entry, "algorithm"), text_of(row, "algorithm"));
}

static JsonArray *findings_of(JsonObject *row, FindingKind kind)
{
    return json_object_get_array_member(row, kind < N_FAULTS ? "faults" : "warnings");
}

/* The row's smallest case of that kind, or NULL. */
static JsonObject *first_of_kind(JsonObject *row, FindingKind kind)
{
    JsonArray *findings = findings_of(row, kind);
    for (guint i = 0; i < json_array_get_length(findings); i++)
        if (g_str_equal(text_of(json_array_get_object_element(findings, i), "kind"),
                        finding_names[kind]))
            return json_array_get_object_element(findings, i);
    return NULL;
}

static gboolean equal_but_for_blanks(const char *one, const char *other)
{
    for (;; one++, other++) {
        one += strspn(one, " \t");
        other += strspn(other, " \t");
        if (!*one || *one != *other)
            return *one == *other;
    }
}

static JsonObject *find_entry(JsonArray *known, JsonObject *row, JsonObject *finding)
{
    g_autofree char *code = report_source_line(finding);
    for (guint i = 0; i < json_array_get_length(known); i++) {
        JsonObject *entry = json_array_get_object_element(known, i);
        if (is_about(entry, row) && g_str_equal(text_of(entry, "kind"), text_of(finding, "kind")) &&
            (!json_object_has_member(entry, "code") ||
             equal_but_for_blanks(text_of(entry, "code"), code ? code : "")))
            return entry;
    }
    return NULL;
}

static gint64 count_failing(const Verdict *verdict, FindingKind kind)
{
    gint64 failing = 0;
    for (guint i = 0; i < verdict->judged->len; i++)
        failing += g_array_index(verdict->judged, JudgedTrial, i).kinds >> kind & 1;
    return failing;
}

static JsonObject *entry_for(const Verdict *verdict, JsonObject *row, FindingKind kind,
                             const ReportContext *context)
{
    JsonObject *entry = json_object_new(), *finding = first_of_kind(row, kind);
    json_object_set_string_member(entry, "collective", text_of(row, "collective"));
    json_object_set_string_member(entry, "algorithm", text_of(row, "algorithm"));
    json_object_set_string_member(entry, "kind", finding_names[kind]);
    g_autofree char *code = report_source_line(finding);
    if (code)
        json_object_set_string_member(entry, "code", code);
    json_object_set_string_member(entry, "example", text_of(finding, "reproduce"));
    json_object_set_int_member(entry, "cases", verdict->cases);
    json_object_set_int_member(entry, "failed", count_failing(verdict, kind));
    json_object_set_int_member(entry, "most_ranks", verdict->coverage.most_ranks);
    json_object_set_int_member(entry, "most_count", verdict->coverage.most_count);
    g_auto(GStrv) spared = traits_spared(verdict, kind, context);
    json_object_set_array_member(entry, "not_with", json_array_from_strv(spared));
    return entry;
}

void known_update(JsonArray *known, const Verdict *verdict, JsonObject *row,
                  const ReportContext *context)
{
    guint earlier = json_array_get_length(known);
    for (FindingKind kind = 0; kind < FINDING_UNDECIDED; kind++) {
        if (!first_of_kind(row, kind))
            continue;
        JsonObject *entry = entry_for(verdict, row, kind, context);
        JsonObject *old = find_entry(known, row, first_of_kind(row, kind));
        if (old && json_object_has_member(old, "comment"))
            json_object_set_string_member(entry, "comment", text_of(old, "comment"));
        json_array_add_object_element(known, entry);
    }
    while (earlier-- > 0)
        if (is_about(json_array_get_object_element(known, earlier), row))
            json_array_remove_element(known, earlier);
}

/* How a known finding has spread, or NULL. */
static char *find_spread(JsonObject *entry, const Verdict *verdict, FindingKind kind,
                         const ReportContext *context)
{
    g_auto(GStrv) spared = json_array_to_strv(json_object_has_member(entry, "not_with")
                                                  ? json_object_get_array_member(entry, "not_with")
                                                  : NULL);
    char *spread = traits_find_spread(
        verdict, kind, context, spared,
        json_object_get_int_member_with_default(entry, "most_ranks", G_MAXINT64),
        json_object_get_int_member_with_default(entry, "most_count", G_MAXINT64));
    gint64 failing = count_failing(verdict, kind);
    gint64 before = json_object_get_int_member_with_default(entry, "failed", failing);
    if (spread || failing <= before ||
        json_object_get_int_member_with_default(entry, "cases", -1) != verdict->cases)
        return spread;
    return g_strdup_printf("it now occurs in %" G_GINT64_FORMAT
                           " cases instead of %" G_GINT64_FORMAT,
                           failing, before);
}

static void mark_kind(JsonObject *row, FindingKind kind, gboolean is_known)
{
    JsonArray *findings = findings_of(row, kind);
    for (guint i = 0; i < json_array_get_length(findings); i++) {
        JsonObject *finding = json_array_get_object_element(findings, i);
        if (g_str_equal(text_of(finding, "kind"), finding_names[kind]))
            json_object_set_boolean_member(finding, "known", is_known);
    }
}

static void list_absent(JsonArray *known, GHashTable *found, JsonObject *row)
{
    JsonArray *absent = json_array_new();
    for (guint i = 0; i < json_array_get_length(known); i++) {
        JsonObject *entry = json_array_get_object_element(known, i);
        if (is_about(entry, row) && !g_hash_table_contains(found, entry) &&
            !json_object_has_member(row, "incomplete"))
            json_array_add_object_element(absent, json_object_ref(entry));
    }
    json_object_set_array_member(row, "no_longer_found", absent);
}

void known_apply(JsonArray *known, const Verdict *verdict, JsonObject *row,
                 const ReportContext *context)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    gboolean fails = FALSE;
    for (FindingKind kind = 0; kind < FINDING_UNDECIDED; kind++) {
        JsonObject *finding = first_of_kind(row, kind);
        if (!finding)
            continue;
        JsonObject *entry = find_entry(known, row, finding);
        g_autofree char *spread = entry ? find_spread(entry, verdict, kind, context) : NULL;
        g_hash_table_add(found, entry);
        mark_kind(row, kind, entry && !spread);
        if (spread)
            json_object_set_string_member(finding, "spread", spread);
        fails |= (!entry || spread) && (kind < N_FAULTS || context->strict);
    }
    list_absent(known, found, row);
    if (!fails && verdict_status(verdict, context->strict) == VERDICT_FAIL)
        report_set_status(row, verdict,
                          verdict->interrupted        ? VERDICT_INCOMPLETE
                          : verdict_has_gaps(verdict) ? VERDICT_UNDECIDED
                                                      : VERDICT_KNOWN,
                          context);
}
