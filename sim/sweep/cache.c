#include "sim/sweep/cache.h"

#include <glib/gstdio.h>
#include <sqlite3.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/json.h"
#include "models/support/units.h"
#include "sim/support/note.h"
#include "sim/support/paths.h"

enum { BUSY_MILLISECONDS = 30000, LARGEST_REPLY = 1 << 20, CHECKS_PER_LIMIT = 16 };

struct Cache {
    GChecksum *context;
    char *path;
    sqlite3 *database; /* NULL once given up on */
    sqlite3_stmt *find, *store;
    gboolean rebuilt;
    gint64 limit, until_check; /* in bytes */
};

static void disconnect(Cache *cache)
{
    g_clear_pointer(&cache->find, sqlite3_finalize);
    g_clear_pointer(&cache->store, sqlite3_finalize);
    g_clear_pointer(&cache->database, sqlite3_close);
}

/* Switching to the write-ahead log does not wait for a lock as other statements do. */
static int use_write_ahead_log(sqlite3 *database)
{
    int status = SQLITE_BUSY;
    for (int waited = 0; status == SQLITE_BUSY && waited < BUSY_MILLISECONDS; waited += 10) {
        sqlite3_sleep(waited ? 10 : 0);
        status = sqlite3_exec(database, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    }
    return status;
}

static int connect_to_file(Cache *cache)
{
    int status = sqlite3_open(cache->path, &cache->database);
    if (status == SQLITE_OK)
        status = use_write_ahead_log(cache->database);
    if (status != SQLITE_OK)
        return status;
    sqlite3_busy_timeout(cache->database, BUSY_MILLISECONDS);
    status = sqlite3_exec(cache->database,
                          "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS replies "
                          "(key TEXT PRIMARY KEY, reply TEXT NOT NULL, seal TEXT NOT NULL)",
                          NULL, NULL, NULL);
    if (status == SQLITE_OK)
        status =
            sqlite3_prepare_v2(cache->database, "SELECT reply, seal FROM replies WHERE key = ?", -1,
                               &cache->find, NULL);
    if (status == SQLITE_OK)
        status = sqlite3_prepare_v2(cache->database, "REPLACE INTO replies VALUES (?, ?, ?)", -1,
                                    &cache->store, NULL);
    return status;
}

static void recover(Cache *cache, int status)
{
    disconnect(cache);
    gboolean damaged =
        status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR;
    if (damaged && !cache->rebuilt) {
        note("note: the cache %s was damaged; it is being rebuilt", cache->path);
        cache->rebuilt = TRUE;
        for (const char **suffix = (const char *[]){"", "-wal", "-shm", NULL}; *suffix; suffix++) {
            g_autofree char *file = g_strconcat(cache->path, *suffix, NULL);
            g_unlink(file);
        }
        status = connect_to_file(cache);
    }
    if (status != SQLITE_OK) {
        note("note: going on without the cache %s: %s", cache->path, sqlite3_errstr(status));
        disconnect(cache);
    }
}

Cache *cache_open(const char *context, GError **error)
{
    const char *given = g_getenv("COLLSIM_CACHE_LIMIT");
    gint64 limit;
    if (!units_parse_size(given && *given ? given : "1G", &limit, error)) {
        g_prefix_error(error, "COLLSIM_CACHE_LIMIT: ");
        return NULL;
    }
    Cache *cache = g_new0(Cache, 1);
    cache->limit = limit;
    cache->context = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(cache->context, (const guchar *)context, -1);
    g_autoptr(GError) problem = NULL;
    g_autofree char *folder = paths_cache("", &problem);
    if (!folder) {
        note("note: going on without a cache: %s", problem->message);
        return cache;
    }
    cache->path = g_build_filename(folder, "results.sqlite", NULL);
    int status = connect_to_file(cache);
    if (status != SQLITE_OK)
        recover(cache, status);
    return cache;
}

void cache_free(Cache *cache)
{
    disconnect(cache);
    g_checksum_free(cache->context);
    g_free(cache->path);
    g_free(cache);
}

static char *digest(const Cache *cache, const char *request, const char *reply)
{
    g_autoptr(GChecksum) checksum = g_checksum_copy(cache->context);
    g_checksum_update(checksum, (const guchar *)request, -1);
    g_checksum_update(checksum, (const guchar *)reply, -1);
    return g_strdup(g_checksum_get_string(checksum));
}

/* SQLite does not notice a changed digit inside a row; the seal does. */
static JsonObject *unseal(const Cache *cache, const char *request)
{
    const char *text = (const char *)sqlite3_column_text(cache->find, 0);
    g_autofree char *seal = text ? digest(cache, request, text) : NULL;
    if (!seal || g_strcmp0(seal, (const char *)sqlite3_column_text(cache->find, 1)) != 0)
        return NULL;
    g_autoptr(JsonNode) node = json_from_string(text, NULL);
    return node ? json_node_dup_object(node) : NULL;
}

JsonObject *cache_find(Cache *cache, const char *request)
{
    if (!cache->database)
        return NULL;
    sqlite3_bind_text(cache->find, 1, digest(cache, request, ""), -1, g_free);
    int status = sqlite3_step(cache->find);
    JsonObject *reply = status == SQLITE_ROW ? unseal(cache, request) : NULL;
    sqlite3_reset(cache->find);
    if (!reply && status != SQLITE_DONE)
        recover(cache, status == SQLITE_ROW ? SQLITE_CORRUPT : status);
    return reply;
}

/* -1 on an error. */
static gint64 query_number(sqlite3 *database, const char *query)
{
    sqlite3_stmt *statement;
    sqlite3_prepare_v2(database, query, -1, &statement, NULL);
    gint64 number = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : -1;
    sqlite3_finalize(statement);
    return number;
}

static gint64 bytes_in_use(sqlite3 *database)
{
    return query_number(database,
                        "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, "
                        "pragma_freelist_count, pragma_page_size");
}

/* Rows are numbered in the order of storing. Their pages are used again, so the file stops growing.
 */
static void drop_oldest(Cache *cache)
{
    cache->until_check = cache->limit / CHECKS_PER_LIMIT;
    while (bytes_in_use(cache->database) > cache->limit - cache->until_check &&
           sqlite3_exec(cache->database,
                        "DELETE FROM replies WHERE rowid <= (SELECT (3 * (SELECT min(rowid) FROM "
                        "replies) + (SELECT max(rowid) FROM replies)) / 4)",
                        NULL, NULL, NULL) == SQLITE_OK &&
           sqlite3_changes(cache->database) > 0)
        continue;
}

void cache_store(Cache *cache, const char *request, JsonObject *reply)
{
    g_autofree char *text = cache->database ? json_object_to_text(reply, FALSE) : NULL;
    if (!text || strlen(text) > LARGEST_REPLY)
        return;
    enum { BYTES_BESIDE_REPLY = 256 }; /* the key, its index and the seal */
    cache->until_check -= (gint64)strlen(text) + BYTES_BESIDE_REPLY;
    if (cache->until_check < 0)
        drop_oldest(cache);
    sqlite3_bind_text(cache->store, 1, digest(cache, request, ""), -1, g_free);
    sqlite3_bind_text(cache->store, 3, digest(cache, request, text), -1, g_free);
    sqlite3_bind_text(cache->store, 2, g_steal_pointer(&text), -1, g_free);
    int status = sqlite3_step(cache->store);
    sqlite3_reset(cache->store);
    if (status != SQLITE_DONE)
        recover(cache, status);
}

static gboolean fail_unusable(const Cache *cache, GError **error)
{
    return fail_input(error, "the cache cannot be used%s%s", cache->database ? ": " : "",
                      cache->database ? sqlite3_errmsg(cache->database) : "");
}

gboolean cache_measure(Cache *cache, CacheUse *use, GError **error)
{
    if (!cache->database)
        return fail_unusable(cache, error);
    *use = (CacheUse){cache->path, .bytes = bytes_in_use(cache->database), .limit = cache->limit};
    use->replies = query_number(cache->database, "SELECT count(*) FROM replies");
    return use->replies >= 0 || fail_unusable(cache, error);
}

gboolean cache_clear(Cache *cache, GError **error)
{
    return (cache->database &&
            sqlite3_exec(cache->database,
                         "DELETE FROM replies; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)", NULL, NULL,
                         NULL) == SQLITE_OK) ||
           fail_unusable(cache, error);
}
