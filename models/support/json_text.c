/* Lays JSON out for people to read: JSON-GLib writes 0.1 as 0.10000000000000001, and either
 * everything on one line or every number on its own. Strings are still escaped by it. */
#include "models/support/json.h"

#include <math.h>
#include <string.h>

static void append_node(GString *text, JsonNode *node, int levels, int depth);

static void append_double(GString *text, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", number);
    if (g_ascii_strtod(digits, NULL) != number)
        g_ascii_dtostr(digits, sizeof digits, number);
    if (!isfinite(number)) {
        g_string_append(text, "null");
        return;
    }
    /* JSON-GLib reads a number as a double only if it has a point. */
    gsize mantissa = strcspn(digits, "e");
    g_string_append_printf(text, "%.*s%s%s", (int)mantissa, digits, strchr(digits, '.') ? "" : ".0",
                           digits + mantissa);
}

static void append_string(GString *text, const char *string)
{
    g_autofree char *valid = g_utf8_make_valid(string, -1);
    g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), valid);
    g_autofree char *quoted = json_to_string(node, FALSE);
    g_string_append(text, quoted);
}

static gboolean is_flat(JsonNode *node)
{
    if (JSON_NODE_HOLDS_ARRAY(node)) {
        JsonArray *array = json_node_get_array(node);
        return json_array_get_length(array) == 0 ||
               JSON_NODE_HOLDS_VALUE(json_array_get_element(array, 0));
    }
    g_autoptr(GList) values = json_object_get_values(json_node_get_object(node));
    for (const GList *value = values; value; value = value->next)
        if (JSON_NODE_HOLDS_ARRAY(value->data) || JSON_NODE_HOLDS_OBJECT(value->data))
            return FALSE;
    return TRUE;
}

static void append_container(GString *text, JsonNode *node, int levels, int depth)
{
    gboolean is_object = JSON_NODE_HOLDS_OBJECT(node);
    gboolean spread = depth < levels && (depth == 0 || !is_flat(node));
    g_autoptr(GList) entries = is_object ? json_object_get_members(json_node_get_object(node))
                                         : json_array_get_elements(json_node_get_array(node));
    g_string_append_c(text, is_object ? '{' : '[');
    for (const GList *entry = entries; entry; entry = entry->next) {
        JsonNode *value = entry->data;
        if (spread)
            g_string_append_printf(text, "\n%*s", 2 * depth + 2, "");
        if (is_object) {
            append_string(text, entry->data);
            g_string_append(text, levels ? ": " : ":");
            value = json_object_get_member(json_node_get_object(node), entry->data);
        }
        append_node(text, value, levels, depth + 1);
        if (entry->next)
            g_string_append(text, levels && !spread ? ", " : ",");
    }
    if (spread && entries)
        g_string_append_printf(text, "\n%*s", 2 * depth, "");
    g_string_append_c(text, is_object ? '}' : ']');
}

static void append_node(GString *text, JsonNode *node, int levels, int depth)
{
    GType type = json_node_get_value_type(node);
    if (type == JSON_TYPE_OBJECT || type == JSON_TYPE_ARRAY)
        append_container(text, node, levels, depth);
    else if (type == G_TYPE_STRING)
        append_string(text, json_node_get_string(node));
    else if (type == G_TYPE_DOUBLE)
        append_double(text, json_node_get_double(node));
    else if (type == G_TYPE_INT64)
        g_string_append_printf(text, "%" G_GINT64_FORMAT, json_node_get_int(node));
    else if (type == G_TYPE_BOOLEAN)
        g_string_append(text, json_node_get_boolean(node) ? "true" : "false");
    else
        g_string_append(text, "null");
}

char *json_node_to_text(JsonNode *node, int levels)
{
    GString *text = g_string_new(NULL);
    append_node(text, node, levels, 0);
    return g_string_free(text, FALSE);
}

char *json_object_to_text(JsonObject *object, gboolean pretty)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);
    return json_node_to_text(node, pretty ? G_MAXINT : 0);
}
