/* Workers' replies, kept in SQLite. A cache that cannot be used costs a note, never a result. */
#pragma once

#include <json-glib/json-glib.h>

typedef struct Cache Cache;

/* `context` is all that affects a reply besides its request. Fails only on a bad limit. */
Cache *cache_open(const char *context, GError **error);
void cache_free(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_free)

typedef struct {
    const char *path;
    gint64 replies, bytes;
    gint64 limit; /* COLLSIM_CACHE_LIMIT: past so many bytes, the oldest replies go */
} CacheUse;

/* These two fail if the cache cannot be used. Other runs may be using it meanwhile. */
gboolean cache_measure(Cache *cache, CacheUse *use, GError **error);
gboolean cache_clear(Cache *cache, GError **error);

/* NULL if the request has no stored reply. */
JsonObject *cache_find(Cache *cache, const char *request);

/* Committed on return: it outlives `kill -9`. */
void cache_store(Cache *cache, const char *request, JsonObject *reply);
