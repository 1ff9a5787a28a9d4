#include "models/support/json.h"

#include <math.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"

enum { MAX_NESTING = 200 };

/* Past the object or array that opens at `text`; NULL if it nests deeper than the limit. */
static const char *end_of_container(const char *text)
{
    int depth = 0;
    char quote = 0;
    const char *at = text;
    for (; *at && (depth > 0 || at == text); at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote)
            quote = *at == quote ? 0 : quote;
        else if (*at == '"' || *at == '\'')
            quote = *at;
        else if (*at == ']' || *at == '}')
            depth--;
        else if ((*at == '[' || *at == '{') && ++depth > MAX_NESTING)
            return NULL;
    }
    return at;
}

/* JSON-GLib recurses without a limit, and of several values in a row it keeps only the last. */
static gboolean check_one_container(const char *text, const char *name, GError **error)
{
    static const char blanks[] = " \t\r\n";
    const char *start = text + strspn(text, blanks);
    if (!*start)
        return fail_input(error, "%s is empty", name);
    if (*start != '{' && *start != '[')
        return fail_input(error, "%s is not valid JSON: line %d: expected '{' or '['", name,
                          files_line_at(text, start));
    const char *end = end_of_container(start);
    if (!end)
        return fail_input(error, "%s nests deeper than the limit of %d levels", name, MAX_NESTING);
    end += strspn(end, blanks);
    return !*end || fail_input(error, "%s is not valid JSON: line %d: more text follows its end",
                               name, files_line_at(text, end));
}

JsonNode *json_parse_text(const char *text, const char *name, GError **error)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) cause = NULL;
    if (!check_one_container(text, name, error))
        return NULL;
    if (json_parser_load_from_data(parser, text, -1, &cause))
        return json_parser_steal_root(parser);
    gboolean has_place = g_str_has_prefix(cause->message, "<data>:");
    fail_input(error, "%s is not valid JSON: %s%s", name, has_place ? "line " : "",
               cause->message + (has_place ? strlen("<data>:") : 0));
    return NULL;
}

JsonNode *json_read_file(const char *path, GError **error)
{
    g_autofree char *text = files_read_text(path, error);
    return text ? json_parse_text(text, path, error) : NULL;
}

gboolean json_write_file(const char *path, JsonObject *object, GError **error)
{
    g_autofree char *text = json_object_to_text(object, TRUE);
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    return files_write(path, lines, -1, error);
}

JsonObject *json_document_new(const char *format, int version)
{
    JsonObject *document = json_object_new();
    json_object_set_string_member(document, "format", format);
    json_object_set_int_member(document, "format_version", version);
    return document;
}

JsonObject *json_document_open(JsonNode *root, const char *format, int version, GError **error)
{
    JsonObject *document = JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL;
    const char *found = document ? json_need_string(document, "format", NULL) : NULL;
    gint64 stored = 0;
    if (!found)
        fail_input(error, "not a %s: it has no \"format\": \"%s\"", format, format);
    else if (strcmp(found, format) != 0)
        fail_input(error, "this is a %s, not a %s", found, format);
    else if (!json_need_int(document, "format_version", 1, G_MAXINT, &stored, error))
        return NULL;
    else if (stored > version)
        fail_input(error, "%s format version %d needs a later collsim; this one reads up to %d",
                   format, (int)stored, version);
    else
        return document;
    return NULL;
}

static JsonNode *need(JsonObject *object, const char *key, GType type, const char *description,
                      GError **error)
{
    JsonNode *node = json_object_get_member(object, key);
    GType found = node ? json_node_get_value_type(node) : G_TYPE_INVALID;
    if (found == type || (type == G_TYPE_DOUBLE && found == G_TYPE_INT64))
        return node;
    if (node)
        fail_input(error, "\"%s\" must be %s", key, description);
    else
        fail_input(error, "\"%s\" is missing", key);
    return NULL;
}

gboolean json_need_int(JsonObject *object, const char *key, gint64 min, gint64 max, gint64 *value,
                       GError **error)
{
    JsonNode *node = need(object, key, G_TYPE_DOUBLE, "a whole number", error);
    if (!node)
        return FALSE;
    double number = json_node_get_double(node);
    gboolean whole = json_node_get_value_type(node) == G_TYPE_INT64 ||
                     (number == floor(number) && fabs(number) < 0x1p53);
    *value = whole ? json_node_get_int(node) : 0;
    return (whole && *value >= min && *value <= max) ||
           fail_input(error,
                      "\"%s\" must be a whole number from %" G_GINT64_FORMAT
                      " to %" G_GINT64_FORMAT,
                      key, min, max);
}

gboolean json_need_number(JsonObject *object, const char *key, double min, double max,
                          double *value, GError **error)
{
    JsonNode *node = need(object, key, G_TYPE_DOUBLE, "a number", error);
    if (!node)
        return FALSE;
    *value = json_node_get_double(node);
    return (*value >= min && *value <= max) ||
           fail_input(error, "\"%s\" must be from %g to %g, not %g", key, min, max, *value);
}

gboolean json_need_boolean(JsonObject *object, const char *key, gboolean *value, GError **error)
{
    JsonNode *node = need(object, key, G_TYPE_BOOLEAN, "true or false", error);
    *value = node && json_node_get_boolean(node);
    return node != NULL;
}

const char *json_need_string(JsonObject *object, const char *key, GError **error)
{
    JsonNode *node = need(object, key, G_TYPE_STRING, "a string", error);
    return node ? json_node_get_string(node) : NULL;
}

JsonObject *json_need_object(JsonObject *object, const char *key, GError **error)
{
    JsonNode *node = need(object, key, JSON_TYPE_OBJECT, "an object", error);
    return node ? json_node_get_object(node) : NULL;
}

JsonArray *json_need_array(JsonObject *object, const char *key, GError **error)
{
    JsonNode *node = need(object, key, JSON_TYPE_ARRAY, "an array", error);
    return node ? json_node_get_array(node) : NULL;
}

JsonArray *json_need_objects(JsonObject *object, const char *key, GError **error)
{
    JsonArray *array = json_need_array(object, key, error);
    for (guint i = 0; array && i < json_array_get_length(array); i++) {
        if (!JSON_NODE_HOLDS_OBJECT(json_array_get_element(array, i))) {
            fail_input(error, "entry %u of \"%s\" must be an object", i + 1, key);
            return NULL;
        }
    }
    return array;
}

gboolean json_check_keys(JsonObject *object, const char *const *known, GError **error)
{
    g_autoptr(GList) keys = json_object_get_members(object);
    for (const GList *key = keys; key; key = key->next) {
        if (g_strv_contains(known, key->data))
            continue;
        g_autofree char *list = g_strjoinv(", ", (char **)known);
        return fail_input(error, "unknown key \"%s\"; the keys here are %s", (char *)key->data,
                          list);
    }
    return TRUE;
}

JsonArray *json_array_from_strv(char *const *strings)
{
    JsonArray *array = json_array_new();
    for (; strings && *strings; strings++)
        json_array_add_string_element(array, *strings);
    return array;
}

GStrv json_array_to_strv(JsonArray *array)
{
    guint length = array ? json_array_get_length(array) : 0;
    GStrv strings = length ? g_new0(char *, length + 1) : NULL;
    for (guint i = 0; i < length; i++)
        strings[i] = g_strdup(json_array_get_string_element(array, i));
    return strings;
}
