/* JSON files with a format name and version, and checked access to what users may have edited. */
#pragma once

#include <json-glib/json-glib.h>

/* `name` says in messages where the text came from. */
JsonNode *json_parse_text(const char *text, const char *name, GError **error);
JsonNode *json_read_file(const char *path, GError **error);

/* Numbers get their shortest exact form. The outer `levels` take a line for each entry. */
char *json_node_to_text(JsonNode *node, int levels);
char *json_object_to_text(JsonObject *object, gboolean pretty);
gboolean json_write_file(const char *path, JsonObject *object, GError **error);

/* An object that starts with "format" and "format_version". */
JsonObject *json_document_new(const char *format, int version);

/* The object in `root`, borrowed, if it has that format and no later version. */
JsonObject *json_document_open(JsonNode *root, const char *format, int version, GError **error);

/* Fails if `object` has a key that is not `known`: a misspelt one would be ignored in silence. */
gboolean json_check_keys(JsonObject *object, const char *const *known, GError **error);

/* Each fails, naming the key, if the member is missing, of another type or out of range. */
gboolean json_need_int(JsonObject *object, const char *key, gint64 min, gint64 max, gint64 *value,
                       GError **error);
gboolean json_need_number(JsonObject *object, const char *key, double min, double max,
                          double *value, GError **error);
gboolean json_need_boolean(JsonObject *object, const char *key, gboolean *value, GError **error);
const char *json_need_string(JsonObject *object, const char *key, GError **error);
JsonObject *json_need_object(JsonObject *object, const char *key, GError **error);
JsonArray *json_need_array(JsonObject *object, const char *key, GError **error);
JsonArray *json_need_objects(JsonObject *object, const char *key, GError **error);

/* Between JSON arrays of strings and string vectors. NULL stands for an empty one. */
JsonArray *json_array_from_strv(char *const *strings);
GStrv json_array_to_strv(JsonArray *array);
