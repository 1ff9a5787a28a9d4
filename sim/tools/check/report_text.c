/* The parts of report.h that read rows. */
#include "sim/tools/check/report.h"

#include "models/support/files.h"
#include "sim/case/declaration.h"

static const char *text_of(JsonObject *object, const char *key)
{
    return json_object_get_string_member_with_default(object, key, "");
}

static gint64 number_of(JsonObject *object, const char *key)
{
    return json_object_get_int_member_with_default(object, key, 0);
}

char *report_source_line(JsonObject *entry)
{
    const char *file = text_of(entry, "file");
    gint64 line = number_of(entry, "line");
    g_autofree char *source = *file ? files_read(file, NULL, NULL) : NULL;
    g_auto(GStrv) lines = g_strsplit(source ? source : "", "\n", -1);
    if (line < 1 || line > g_strv_length(lines))
        return NULL;
    return g_utf8_make_valid(g_strstrip(lines[line - 1]), -1);
}

static void append_source_line(GString *text, JsonObject *entry)
{
    g_autofree char *shown = report_source_line(entry);
    if (shown)
        g_string_append_printf(text, "  %s:%" G_GINT64_FORMAT ": %s\n", text_of(entry, "file"),
                               number_of(entry, "line"), shown);
}

static gboolean is_known(JsonObject *entry)
{
    return json_object_get_boolean_member_with_default(entry, "known", FALSE);
}

/* Beyond the size, it names only what differs from the plainest call. */
static void append_case(GString *text, JsonObject *entry)
{
    gint64 ranks = number_of(entry, "ranks");
    g_string_append_printf(text, "%" G_GINT64_FORMAT " rank%s", ranks, ranks == 1 ? "" : "s");
    if (*text_of(entry, "type"))
        g_string_append_printf(text, ", count %" G_GINT64_FORMAT " of %s",
                               number_of(entry, "count"), text_of(entry, "type"));
    if (number_of(entry, "root"))
        g_string_append_printf(text, ", root %" G_GINT64_FORMAT, number_of(entry, "root"));
    if (json_object_get_boolean_member_with_default(entry, "in_place", FALSE))
        g_string_append(text, ", in place");
    if (g_str_equal(text_of(entry, "op"), case_op_names[CASE_OP_NONCOMMUTATIVE]))
        g_string_append(text, ", a non-commutative operation");
    else if (*text_of(entry, "op") &&
             !g_str_equal(text_of(entry, "op"), case_op_names[CASE_OP_SUM]))
        g_string_append_printf(text, ", the operation %s", text_of(entry, "op"));
    for (const CircumstanceInfo *each = circumstances; each < circumstances + N_CIRCUMSTANCES;
         each++)
        if (*text_of(entry, each->name))
            g_string_append_printf(text, ", %s %s", text_of(entry, each->name), each->noun);
    if (*text_of(entry, "blocks"))
        g_string_append_printf(text, ", %s blocks", text_of(entry, "blocks"));
    if (number_of(entry, "ppn"))
        g_string_append_printf(text, ", %s placement of %" G_GINT64_FORMAT " a node",
                               text_of(entry, "placement"), number_of(entry, "ppn"));
}

static void append_entries(GString *text, JsonObject *row, const char *key, const char *label)
{
    JsonArray *entries = json_object_get_array_member(row, key);
    for (guint i = 0; i < json_array_get_length(entries); i++) {
        JsonObject *entry = json_array_get_object_element(entries, i);
        g_string_append_printf(text, "\n%s %s: %s%s%s with ", text_of(row, "collective"),
                               text_of(entry, "algorithm"), label,
                               is_known(entry)                          ? "known "
                               : json_object_has_member(entry, "known") ? "new "
                                                                        : "",
                               text_of(entry, "kind"));
        append_case(text, entry);
        if (!json_object_get_boolean_member_with_default(entry, "smallest", TRUE))
            g_string_append(text, " (before shrinking)");
        g_string_append_printf(text, "\n  %s\n", text_of(entry, "message"));
        append_source_line(text, entry);
        if (*text_of(entry, "spread"))
            g_string_append_printf(text, "  This one is known, but %s\n", text_of(entry, "spread"));
        g_string_append_printf(text, "  reproduce: %s\n", text_of(entry, "reproduce"));
    }
}

static void begin_paragraph(GString *text, JsonObject *row)
{
    g_string_append_printf(text, "\n%s %s: ", text_of(row, "collective"),
                           text_of(row, "algorithm"));
}

static void append_engines(GString *text, JsonObject *row)
{
    JsonObject *judged_by = json_object_get_object_member(row, "judged_by");
    begin_paragraph(text, row);
    g_string_append_printf(text,
                           "smpi judged %" G_GINT64_FORMAT " cases with real data, and the "
                           "symbolic engine %" G_GINT64_FORMAT,
                           number_of(judged_by, engine_names[ENGINE_SMPI]),
                           number_of(judged_by, engine_names[ENGINE_SYMBOLIC]));
    if (number_of(row, "left_out"))
        g_string_append_printf(text,
                               "; %" G_GINT64_FORMAT " more would need real data and were "
                               "left out",
                               number_of(row, "left_out"));
    g_string_append_printf(text, "\n  %s\n", text_of(row, "needs_real_data"));
}

static void append_unsupported(GString *text, JsonObject *row)
{
    JsonObject *entry = json_object_get_object_member(row, "unsupported");
    begin_paragraph(text, row);
    g_string_append(text, "the kinds of call on which it always gives up count as declined, "
                          "as with ");
    append_case(text, entry);
    g_string_append_printf(text, "\n  %s\n", text_of(entry, "message"));
}

static void append_restrictions(GString *text, JsonObject *row)
{
    g_autofree char *function = loaded_function_of(text_of(row, "algorithm"));
    begin_paragraph(text, row);
    g_string_append_printf(
        text,
        "on several ranks and with data, it failed every case that this "
        "declaration rules out. If that is intended, add it:\n  /* collsim %s: needs %s */\n",
        function, text_of(row, "seems_to_need"));
}

static void append_absent(GString *text, JsonObject *row)
{
    JsonArray *entries = json_object_get_array_member(row, "no_longer_found");
    for (guint i = 0; i < json_array_get_length(entries); i++) {
        JsonObject *entry = json_array_get_object_element(entries, i);
        begin_paragraph(text, row);
        g_string_append_printf(text, "the known %s no longer occurs in these cases\n",
                               text_of(entry, "kind"));
        if (*text_of(entry, "code"))
            g_string_append_printf(text, "  it was at: %s\n", text_of(entry, "code"));
    }
}

char *report_details(JsonObject *row)
{
    GString *text = g_string_new(NULL);
    if (json_object_has_member(row, "needs_real_data"))
        append_engines(text, row);
    if (json_object_has_member(row, "unsupported"))
        append_unsupported(text, row);
    if (number_of(row, "over_budget") > 0) {
        begin_paragraph(text, row);
        g_string_append_printf(text,
                               "large counts that cost more than --message-budget allows were left "
                               "out: %" G_GINT64_FORMAT " in all\n",
                               number_of(row, "over_budget"));
    }
    append_entries(text, row, "faults", "");
    append_entries(text, row, "warnings", "warning: ");
    if (json_object_has_member(row, "seems_to_need"))
        append_restrictions(text, row);
    if (json_object_has_member(row, "no_longer_found"))
        append_absent(text, row);
    return g_string_free(text, FALSE);
}

/* XML 1.0 cannot hold most control characters, not even as references. */
static void append_xml(GString *xml, const char *before, const char *text, const char *after)
{
    g_autofree char *clean = g_strdup(text);
    for (char *c = clean; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t')
            *c = '?';
    g_autofree char *escaped = g_markup_escape_text(clean, -1);
    g_string_append_printf(xml, "%s%s%s", before, escaped, after);
}

typedef struct {
    guint failures, errors, skipped;
} Tally;

static JsonObject *first_new(JsonObject *row, const char *key)
{
    JsonArray *entries = json_object_get_array_member(row, key);
    for (guint i = 0; i < json_array_get_length(entries); i++)
        if (!is_known(json_array_get_object_element(entries, i)))
            return json_array_get_object_element(entries, i);
    return NULL;
}

static void append_testcase(GString *xml, JsonObject *row, Tally *tally)
{
    const char *status = text_of(row, "status");
    g_autofree char *details = report_details(row);
    append_xml(xml, "    <testcase classname=\"", text_of(row, "collective"), "\"");
    append_xml(xml, " name=\"", text_of(row, "algorithm"), "\">\n");
    if (g_str_equal(status, verdict_status_names[VERDICT_FAIL])) {
        JsonObject *first = first_new(row, "faults");
        first = first ? first : first_new(row, "warnings");
        append_xml(xml, "      <failure type=\"", text_of(first, "kind"), "\"");
        append_xml(xml, " message=\"", text_of(first, "message"), "\">");
        append_xml(xml, "", details, "</failure>\n");
        *details = '\0';
        tally->failures++;
    } else if (g_str_equal(status, verdict_status_names[VERDICT_KNOWN])) {
        g_string_append(xml, "      <skipped message=\"it has only known findings\"/>\n");
        tally->skipped++;
    } else if (!g_str_equal(status, verdict_status_names[VERDICT_PASS])) {
        append_xml(xml, "      <error message=\"", text_of(row, "reason"), "\"/>\n");
        tally->errors++;
    } else if (number_of(row, "cases") == 0) {
        append_xml(xml, "      <skipped message=\"", text_of(row, "note"), "\"/>\n");
        tally->skipped++;
    }
    append_xml(xml, "      <system-out>covered ", text_of(row, "covered"),
               json_object_has_member(row, "incomplete") ? "\nincomplete: interrupted\n" : "\n");
    append_xml(xml, "", details, "</system-out>\n    </testcase>\n");
}

char *report_junit(JsonArray *rows)
{
    g_autoptr(GString) cases = g_string_new(NULL);
    Tally tally = {0};
    for (guint i = 0; i < json_array_get_length(rows); i++)
        append_testcase(cases, json_array_get_object_element(rows, i), &tally);
    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                           "  <testsuite name=\"collsim check\" tests=\"%u\" failures=\"%u\" "
                           "errors=\"%u\" skipped=\"%u\">\n%s  </testsuite>\n</testsuites>\n",
                           json_array_get_length(rows), tally.failures, tally.errors, tally.skipped,
                           cases->str);
}
