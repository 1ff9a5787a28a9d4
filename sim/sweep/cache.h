/* Workers' replies, kept in SQLite. A cache that cannot be used costs a note, never a result. */
#pragma once

#include <json-glib/json-glib.h>

typedef struct Cache Cache;

/* `context` is all that affects a reply besides its request. */
Cache *cache_open(const char *context);
void cache_free(Cache *cache);

/* NULL if the request has no stored reply. */
JsonObject *cache_find(Cache *cache, const char *request);

/* Committed on return: it outlives `kill -9`. */
void cache_store(Cache *cache, const char *request, JsonObject *reply);
