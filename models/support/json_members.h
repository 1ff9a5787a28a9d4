/* Members of JSON objects that collsim builds itself, or reads without complaint. */
#pragma once

#include "models/support/json.h"

/* Sets a string, and frees `text`. */
void json_member_take(JsonObject *object, const char *key, char *text);

/* Adds every member of `from` to `object`. */
void json_members_copy(JsonObject *object, JsonObject *from);

/* A string without its quotes, and any other value as JSON on one line. */
char *json_member_text(JsonNode *node);

/* `otherwise`, unless the member is a whole number from 1 that fits an int. */
int json_member_count(JsonObject *object, const char *key, int otherwise);
