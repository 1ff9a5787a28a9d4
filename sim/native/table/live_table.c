/* Members that no choice depends on are passed over, known or not. */
#include "sim/native/table/live_table.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/native/table/json_scan.h"

enum { FORMAT_VERSION = 2, LARGEST_FILE = 1 << 30 };

typedef struct {
    LiveTable *table;
    const char *loaded; /* the names of the functions that the tuner took from --load */
    char *message;
} Reader;

#define REFUSE(reader, ...) (coll_append((reader)->message, __VA_ARGS__), false)

static bool add_place(const Reader *reader, const char *what, int number)
{
    char cause[COLL_MESSAGE_SIZE];
    memcpy(cause, reader->message, sizeof(cause));
    *reader->message = '\0';
    return REFUSE(reader, "%s %d: %s", what, number, cause);
}

static bool need_whole(const Reader *reader, const char *object, const char *key, int64_t min,
                       int64_t max, int64_t *value)
{
    return (json_scan_whole(json_scan_member(object, key), value) && *value >= min &&
            *value <= max) ||
           REFUSE(reader, "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, key, min,
                  max);
}

static bool need_name(const Reader *reader, const char *object, const char *key,
                      char name[COLL_MESSAGE_SIZE])
{
    bool plain = json_scan_string(json_scan_member(object, key), name, COLL_MESSAGE_SIZE);
    for (const char *at = name; plain && *at; at++)
        plain = *at > ' ';
    return plain || REFUSE(reader, "\"%s\" must be a name", key);
}

/* Zeroed room for the elements of an array that must have some. */
static void *need_list(const Reader *reader, const char *list, const char *key, size_t size)
{
    size_t length = 0;
    for (const char *each = json_scan_first(list); each; each = json_scan_next(each))
        length++;
    void *room = length > 0 ? calloc(length, size) : NULL;
    if (!room)
        coll_append(reader->message, "\"%s\" %s", key,
                    length > 0 ? "does not fit in memory" : "must be a list that is not empty");
    return room;
}

static bool read_choice(const Reader *reader, const char *object, const char *key,
                        CollCollective collective, CollChoice **choice)
{
    char name[COLL_MESSAGE_SIZE];
    if (!need_name(reader, object, key, name))
        return false;
    bool is_ours = strcmp(name, "default") != 0;
    for (const char *each = json_scan_first(reader->loaded); each; each = json_scan_next(each))
        is_ours &= !json_scan_is(each, name);
    return !is_ours || (*choice = coll_choice_parse(collective, name, reader->message));
}

static bool read_rule(const Reader *reader, const char *object, LiveRow *row)
{
    LiveRule *rule = &row->rules[row->n_rules++];
    rule->index = reader->table->n_rules++;
    if (!need_whole(reader, object, "min_bytes", 0, INT64_MAX, &rule->min_bytes))
        return false;
    if (rule == row->rules ? rule->min_bytes != 0 : rule->min_bytes <= rule[-1].min_bytes)
        return REFUSE(reader, "\"min_bytes\" must start at 0 and rise");
    bool has_ordered = json_scan_member(object, "ordered_algorithm");
    return read_choice(reader, object, "algorithm", row->collective, &rule->choice[true]) &&
           read_choice(reader, object, has_ordered ? "ordered_algorithm" : "algorithm",
                       row->collective, &rule->choice[false]);
}

/* One end of a row's range, from its ranks or else its nodes. */
static bool read_end(const Reader *reader, const char *object, const LiveRow *row, bool upper,
                     int *end)
{
    const char *ranks_key = upper ? "max_ranks" : "min_ranks";
    const char *nodes_key = upper ? "max_nodes" : "min_nodes";
    int64_t nodes = 0, ranks = 0;
    if (json_scan_member(object, nodes_key)) {
        if (row->ppn == 0)
            return REFUSE(reader, "\"%s\" needs the row's \"ppn\"", nodes_key);
        if (!need_whole(reader, object, nodes_key, 1, INT_MAX / row->ppn, &nodes))
            return false;
        ranks = upper ? nodes * row->ppn : (nodes - 1) * row->ppn + 1;
    }
    if ((nodes == 0 || json_scan_member(object, ranks_key)) &&
        !need_whole(reader, object, ranks_key, 1, INT_MAX, &ranks))
        return false;
    *end = (int)ranks;
    return nodes == 0 || (ranks - 1) / row->ppn + 1 == nodes ||
           REFUSE(reader, "\"%s\" and \"%s\" disagree", ranks_key, nodes_key);
}

static bool check_range(const Reader *reader, const LiveRow *row)
{
    if (row->max_ranks < row->min_ranks)
        return REFUSE(reader, "\"max_ranks\" or \"max_nodes\" is below the row's start");
    if (!row->ppn != !reader->table->rows->ppn)
        return REFUSE(reader, "either every row has a \"ppn\", or none");
    for (const LiveRow *before = row; before > reader->table->rows;) {
        before--;
        if (before->collective == row->collective && before->ppn == row->ppn &&
            before->element_bytes == row->element_bytes)
            return row->min_ranks - 1 == before->max_ranks ||
                   REFUSE(reader, "rows must rise without gaps or overlaps");
    }
    return true;
}

static bool read_collective(const Reader *reader, const char *object, CollCollective *collective)
{
    char name[COLL_MESSAGE_SIZE];
    if (!need_name(reader, object, "collective", name))
        return false;
    for (*collective = 0; *collective < COLL_N_COLLECTIVES; ++*collective)
        if (strcmp(coll_collectives[*collective].name, name) == 0)
            return true;
    return REFUSE(reader, "unknown collective '%.80s'", name);
}

static bool read_row(const Reader *reader, const char *object)
{
    LiveRow *row = &reader->table->rows[reader->table->n_rows++];
    int64_t element_bytes = 0, ppn = 0;
    if (!read_collective(reader, object, &row->collective) ||
        !need_whole(reader, object, "element_bytes", 1, INT_MAX, &element_bytes) ||
        (json_scan_member(object, "ppn") && !need_whole(reader, object, "ppn", 1, INT_MAX, &ppn)))
        return false;
    row->element_bytes = (int)element_bytes;
    row->ppn = (int)ppn;
    const char *rules = json_scan_member(object, "rules");
    if (!read_end(reader, object, row, false, &row->min_ranks) ||
        !read_end(reader, object, row, true, &row->max_ranks) || !check_range(reader, row) ||
        !(row->rules = need_list(reader, rules, "rules", sizeof(LiveRule))))
        return false;
    for (const char *rule = json_scan_first(rules); rule; rule = json_scan_next(rule))
        if (!read_rule(reader, rule, row))
            return add_place(reader, "rule", row->n_rules);
    return true;
}

static int64_t whole_or(const char *object, const char *key, int64_t otherwise)
{
    int64_t value;
    return json_scan_whole(json_scan_member(object, key), &value) ? value : otherwise;
}

static void read_scope(const char *source, LiveTable *table)
{
    table->min_ranks = whole_or(source, "min_ranks", 1);
    table->max_ranks = whole_or(source, "max_ranks", INT_MAX);
    table->min_bytes = whole_or(source, "min_bytes", 0);
    table->max_bytes = whole_or(source, "max_bytes", INT64_MAX);
    const char *settings = json_scan_member(source, "settings");
    const char *placement = json_scan_member(settings, "placement");
    table->placement = !placement || json_scan_is(placement, "block") ? LIVE_BLOCK
                       : json_scan_is(placement, "cyclic")            ? LIVE_CYCLIC
                                                                      : LIVE_IRREGULAR;
    /* Version 1 had one ppn for the whole table. */
    int64_t ppn = whole_or(settings, "ppn", 0);
    for (int i = 0; i < table->n_rows && table->rows[i].ppn == 0 && ppn <= INT_MAX; i++)
        table->rows[i].ppn = (int)ppn;
}

static bool read_document(Reader *reader, const char *text)
{
    const char *fault, *document = json_scan_document(text, &fault);
    int line = 1;
    for (const char *at = text; !document && at < fault; at++)
        line += *at == '\n';
    if (!document)
        return REFUSE(reader, "line %d is not valid JSON in UTF-8", line);
    if (!json_scan_is(json_scan_member(document, "format"), "collsim-table"))
        return REFUSE(reader, "it has no \"format\": \"collsim-table\"");
    int64_t version = 0;
    if (!need_whole(reader, document, "format_version", 1, INT_MAX, &version))
        return false;
    if (version > FORMAT_VERSION)
        return REFUSE(reader, "format version %d needs a later collsim; this one reads up to %d",
                      (int)version, FORMAT_VERSION);

    const char *source = json_scan_member(document, "source");
    const char *rows = json_scan_member(document, "rows");
    reader->loaded = json_scan_member(source, "loaded");
    if (!(reader->table->rows = need_list(reader, rows, "rows", sizeof(LiveRow))))
        return false;
    for (const char *row = json_scan_first(rows); row; row = json_scan_next(row))
        if (!read_row(reader, row))
            return add_place(reader, "row", reader->table->n_rows);
    read_scope(source, reader->table);
    return true;
}

/* FNV-1a. */
static uint64_t digest_of(const char *text)
{
    uint64_t digest = UINT64_C(14695981039346656037);
    for (; *text; text++)
        digest = (digest ^ (unsigned char)*text) * UINT64_C(1099511628211);
    return digest;
}

LiveTable *live_table_parse(const char *text, char message[COLL_MESSAGE_SIZE])
{
    *message = '\0';
    Reader reader = {calloc(1, sizeof(LiveTable)), NULL, message};
    if (reader.table ? read_document(&reader, text) : REFUSE(&reader, "out of memory")) {
        reader.table->digest = digest_of(text);
        return reader.table;
    }
    live_table_free(reader.table);
    return NULL;
}

/* Sets `cause` where it returns NULL. A pipe is refused, since every rank has to read it. */
static char *read_file(const char *path, const char **cause)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE)) {
        *cause = "it is not an ordinary file of at most 1 GiB";
        return NULL;
    }
    FILE *file = exists ? fopen(path, "r") : NULL;
    char *text = file ? calloc((size_t)status.st_size + 1, 1) : NULL;
    if (text && fread(text, 1, (size_t)status.st_size, file) < (size_t)status.st_size) {
        free(text);
        text = NULL;
        errno = EIO;
    }
    *cause = strerror(errno);
    if (file)
        fclose(file);
    return text;
}

LiveTable *live_table_load(const char *path, char message[COLL_MESSAGE_SIZE])
{
    const char *cause;
    char *text = read_file(path, &cause);
    if (!text) {
        snprintf(message, COLL_MESSAGE_SIZE, "%s", cause);
        return NULL;
    }
    LiveTable *table = live_table_parse(text, message);
    free(text);
    return table;
}

void live_table_free(LiveTable *table)
{
    if (!table)
        return;
    for (int i = 0; i < table->n_rows; i++) {
        const LiveRow *row = &table->rows[i];
        for (int j = 0; j < row->n_rules; j++) {
            coll_choice_free(row->rules[j].choice[true]);
            coll_choice_free(row->rules[j].choice[false]);
        }
        free(row->rules);
    }
    free(table->rows);
    free(table);
}
