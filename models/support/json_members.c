#include "models/support/json_members.h"

void json_member_take(JsonObject *object, const char *key, char *text)
{
    json_object_set_string_member(object, key, text);
    g_free(text);
}

void json_members_copy(JsonObject *object, JsonObject *from)
{
    g_autoptr(GList) keys = json_object_get_members(from);
    for (const GList *key = keys; key; key = key->next)
        json_object_set_member(object, key->data, json_object_dup_member(from, key->data));
}

char *json_member_text(JsonNode *node)
{
    return json_node_get_value_type(node) == G_TYPE_STRING ? json_node_dup_string(node)
                                                           : json_node_to_text(node, 0);
}

int json_member_count(JsonObject *object, const char *key, int otherwise)
{
    gint64 count = 0;
    return json_need_int(object, key, 1, G_MAXINT, &count, NULL) ? (int)count : otherwise;
}
