/* The decision table: the one place where an algorithm is chosen for a call. */
#pragma once

#include <json-glib/json-glib.h>

/* A rule's algorithm when the table was tuned for a library and leaves the choice to it. */
#define TABLE_LIBRARY_DEFAULT "default"

/* In the timing of a rule's algorithm: what the library's file asks for there instead. */
#define TABLE_EXPORT_RUNS "export_runs"

/* Applies from `min_bytes` up to the next rule. The first rule of a row starts at 0. */
typedef struct {
    gint64 min_bytes;
    char *algorithm; /* as `run --algorithm` takes it, or TABLE_LIBRARY_DEFAULT */
    /* What to run for a non-commutative operation, if `algorithm` cannot; else NULL. */
    char *ordered_algorithm;
    /* The evidence, at one sampled point. A rule written by hand has none: `engine` is NULL. */
    int ranks;
    gint64 bytes;
    double time_us;
    char *runner_up; /* NULL if nothing else applied */
    double runner_up_us;
    char *engine; /* flow, smpi, loggp, closed-form or measured */
    gboolean confirmed;
    /* The library default's time over the rule's, at the rule's sampled points and on all machines
     * that were tried: the geometric mean and the least. 0 if unknown. */
    double expected_gain, worst_gain;
    /* The most that it took there, as a multiple of the fastest candidate's time. 0 if unknown. */
    double worst_slowdown;
} TableRule;

/* For one collective, element size and ppn, rows cover rising ranges of ranks without gaps. The
 * first also serves fewer ranks and the last more, so every rule must be able to run there. Ranges
 * count ranks, not nodes, because a rank count decides what can run and a last node may be partial.
 */
typedef struct {
    char *collective;
    int element_bytes;
    int min_ranks, max_ranks;
    GPtrArray *rules; /* of TableRule, by rising min_bytes */
    int ppn;          /* the ranks a node that it was tuned at; 0 if no row of the table says */
} TableRow;

typedef struct {
    char *library; /* tuned for what this library version really runs; or NULL */
    gboolean assume_commutative, assume_uniform_types;
    JsonObject *source; /* what it was made from: platform, settings, ranges */
    GPtrArray *rows;    /* of TableRow */
    /* Objects with collective, algorithm, engine, ranks, count, bytes, type and time_us, and with
     * ppn and nodes if the rows have a ppn. */
    JsonArray *timings;
    GHashTable *measured;    /* see table_index_measurements() */
    gboolean from_version_1; /* whose tuner did not time a library's steps within nodes */
} Table;

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

TableRow *table_add_row(Table *table, const char *collective, int element_bytes, int min_ranks,
                        int max_ranks);
TableRule *table_row_add_rule(TableRow *row, gint64 min_bytes, const char *algorithm);

Table *table_from_json(JsonNode *root, const char *path, GError **error);
Table *table_load(const char *path, GError **error);
gboolean table_save(const Table *table, const char *path, GError **error);

/* The row for `ranks` ranks with `ppn` on the fullest node, among those of the nearest element size
 * and then the nearest ppn that were tuned. NULL if the table lacks the collective. */
const TableRow *table_find_row_at(const Table *table, const char *collective, int ranks, int ppn,
                                  int element_bytes);

/* The same at the lowest ppn that was tuned. */
const TableRow *table_find_row(const Table *table, const char *collective, int ranks,
                               int element_bytes);

/* The nodes that `ranks` ranks occupy at the row's ppn. */
int table_row_nodes(const TableRow *row, int ranks);

/* `bytes` is the --size of the call. */
const TableRule *table_row_find_rule(const TableRow *row, gint64 bytes);

/* How much slower the runner-up was, in percent. Negative if the rule won as a near tie. */
double table_rule_margin(const TableRule *rule);

/* How far a table can be trusted; in table_reach.c. */

/* Lets the functions below look up the timings of a table that was tuned from measurements. */
void table_index_measurements(Table *table);

/* Whether the call lies outside what was tuned, or outside what `algorithm` was measured on. */
gboolean table_extrapolates(const Table *table, const TableRow *row, const char *algorithm,
                            int ranks, int element_bytes, gint64 bytes);

/* For a table from measurements: where rule `index` of the row holds without any, such as "below
 * 1K, above 1M". NULL if nowhere. */
char *table_rule_unmeasured(const Table *table, const TableRow *row, guint index);

/* A sentence on the rules that reach beyond the measurements; NULL if there are none. */
char *table_unmeasured_note(const Table *table);

/* Whether its simulated times were corrected by measured ones. */
gboolean table_is_corrected(const Table *table);

/* Whether its evidence is a time of the real machine. */
gboolean table_rule_is_measured(const TableRule *rule);

/* What a table was tuned for; in table_scope.c. */

/* The ppn of its rows, as rising ints. Empty if it does not say. */
GArray *table_ppns(const Table *table);

/* The lowest of them; 0 if it does not say. */
int table_ppn(const Table *table);

/* "1, 4 and 8 ranks a node (cyclic)"; NULL if the table does not say. */
char *table_describe_nodes(const Table *table);

/* All that it says, for a headline or a file's comment: "openmpi-5.0, 2 to 64 nodes, 8 ranks a
 * node (block), 8 to 16M bytes, simulated on fat-tree-100g with costs 25% uncertain". May be empty.
 */
char *table_describe_scope(const Table *table);

/* Whether so many ranks lie on their nodes otherwise than they did when `row` was tuned.
 * `placement` may be NULL for any. */
gboolean table_nodes_differ(const Table *table, const TableRow *row, int ranks, int ppn,
                            const char *placement);
