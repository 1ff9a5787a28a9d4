#include "sim/support/codec.h"

#include <string.h>

#include "models/support/json.h"

#define AS(type) (*(type *)at)

static JsonNode *encode_structs(JsonNode *node, const Codec *codec, const char *first, gsize length)
{
    g_autoptr(JsonArray) array = json_array_new();
    for (gsize i = 0; i < length; i++)
        json_array_add_object_element(array, codec_encode(codec, first + i * codec->size));
    return json_node_init_array(node, array);
}

static JsonNode *encode_field(const Field *field, gconstpointer at)
{
    JsonNode *node = json_node_alloc();
    g_autofree char *text = NULL;
    g_autoptr(JsonArray) array = NULL;
    switch (field->kind) {
    case FIELD_INT:
    case FIELD_INT64:
        return json_node_init_int(node, field->kind == FIELD_INT ? AS(int) : AS(gint64));
    case FIELD_DOUBLE:
        return json_node_init_double(node, AS(double));
    case FIELD_PATH:
        return json_node_init_string(node, text = g_uri_escape_string(AS(char *), "/", FALSE));
    case FIELD_STRV:
        return json_node_init_array(node, array = json_array_from_strv(AS(GStrv)));
    case FIELD_OBJECT:
        return json_node_init_object(node, AS(JsonObject *));
    case FIELD_PACKED:
        text = g_base64_encode((guchar *)AS(GArray *)->data, AS(GArray *)->len * field->size);
        return json_node_init_string(node, text);
    case FIELD_ARRAY:
        return encode_structs(node, field->codec, at, field->size / field->codec->size);
    case FIELD_LIST:
        return encode_structs(node, field->codec, AS(GArray *)->data, AS(GArray *)->len);
    default:
        return json_node_init_string(node, AS(char *));
    }
}

static JsonObject *encode(const Codec *codec, const char *value, gboolean zeros, JsonObject *object)
{
    for (const Field *field = codec->fields; field->name; field++) {
        const char *at = value + field->offset;
        if (field->kind == FIELD_STRUCT)
            encode(field->codec, at, zeros, object);
        else if (zeros || field->kind == FIELD_ARRAY ||
                 memcmp(at, &(gint64){0}, field->kind == FIELD_INT ? sizeof(int) : 8) != 0)
            json_object_set_member(object, field->name, encode_field(field, at));
    }
    return object;
}

JsonObject *codec_encode(const Codec *codec, gconstpointer value)
{
    return encode(codec, value, FALSE, json_object_new());
}

JsonObject *codec_show(const Codec *codec, gconstpointer value, JsonObject *object)
{
    return encode(codec, value, TRUE, object);
}

char *codec_to_text(const Codec *codec, gconstpointer value)
{
    g_autoptr(JsonObject) object = codec_encode(codec, value);
    return json_object_to_text(object, FALSE);
}

static void decode_structs(const Field *field, JsonArray *array, char *at)
{
    guint length = json_array_get_length(array);
    if (field->kind == FIELD_LIST) {
        AS(GArray *) = g_array_set_size(g_array_new(FALSE, TRUE, field->codec->size), length);
        at = AS(GArray *)->data;
    }
    for (guint i = 0; i < length; i++, at += field->codec->size)
        codec_decode(field->codec, json_array_get_object_element(array, i), at);
}

static GArray *unpack(const char *text, gsize size)
{
    gsize bytes = 0;
    g_autofree guchar *data = g_base64_decode(text, &bytes);
    return g_array_append_vals(g_array_new(FALSE, TRUE, size), data, bytes / size);
}

static void decode_field(const Field *field, JsonNode *node, gpointer at)
{
    if (field->kind == FIELD_INT)
        AS(int) = (int)json_node_get_int(node);
    else if (field->kind == FIELD_INT64)
        AS(gint64) = json_node_get_int(node);
    else if (field->kind == FIELD_DOUBLE)
        AS(double) = json_node_get_double(node);
    else if (field->kind == FIELD_INTERNED)
        AS(const char *) = g_intern_string(json_node_get_string(node));
    else if (field->kind == FIELD_STRING)
        AS(char *) = json_node_dup_string(node);
    else if (field->kind == FIELD_PATH)
        AS(char *) = g_uri_unescape_string(json_node_get_string(node), NULL);
    else if (field->kind == FIELD_STRV)
        AS(GStrv) = json_array_to_strv(json_node_get_array(node));
    else if (field->kind == FIELD_OBJECT)
        AS(JsonObject *) = json_node_dup_object(node);
    else if (field->kind == FIELD_PACKED)
        AS(GArray *) = unpack(json_node_get_string(node), field->size);
    else
        decode_structs(field, json_node_get_array(node), at);
}

void codec_decode(const Codec *codec, JsonObject *object, gpointer value)
{
    for (const Field *field = codec->fields; field->name; field++) {
        JsonNode *node = json_object_get_member(object, field->name);
        if (field->kind == FIELD_STRUCT)
            codec_decode(field->codec, object, (char *)value + field->offset);
        else if (node)
            decode_field(field, node, (char *)value + field->offset);
    }
}

void codec_clear(const Codec *codec, gpointer value)
{
    for (const Field *field = codec->fields; field->name; field++) {
        char *at = (char *)value + field->offset;
        if (field->kind == FIELD_STRING || field->kind == FIELD_PATH)
            g_clear_pointer(&AS(char *), g_free);
        else if (field->kind == FIELD_STRV)
            g_clear_pointer(&AS(GStrv), g_strfreev);
        else if (field->kind == FIELD_OBJECT)
            g_clear_pointer(&AS(JsonObject *), json_object_unref);
        else if (field->kind == FIELD_PACKED || field->kind == FIELD_LIST)
            g_clear_pointer(&AS(GArray *), g_array_unref);
        else if (field->codec)
            for (gsize done = 0; done < field->size; done += field->codec->size)
                codec_clear(field->codec, at + done);
    }
}
