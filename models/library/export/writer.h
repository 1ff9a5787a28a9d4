/* What the writers of the file formats share. */
#pragma once

#include "models/library/export/export.h"
#include "models/library/facts/algorithm.h"

/* How the ranks of a communicator lie on nodes. */
typedef enum {
    OCCUPANCY_ANY,
    OCCUPANCY_ONE_RANK_EACH,
    OCCUPANCY_SINGLE_NODE,
    OCCUPANCY_SHARED_NODES /* several nodes, some with several ranks */
} Occupancy;

/* The rules for the communicators that a file can tell from all others. */
typedef struct {
    Occupancy occupancy;
    int min_ppn, max_ppn, min_nodes, max_nodes; /* of shared nodes, if the file can test them */
    Table *flat;
    /* Names compositions, or LIBRARY_FLAT for `flat`. NULL if the flags bypass the upper layer. */
    Table *upper;
} FilePart;

Export *export_new(void);

/* Appends a line on what the table was tuned for, if it says. */
void export_append_scope(const Export *export, GString *text, const char *before,
                         const char *after);

/* A note that was given already is left out. */
void export_note(Export *export, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds `before` and then `value`, quoted for a shell if it needs to be. */
void export_flag(Export *export, const char *before, const char *value);

/* The collectives of a table, in its order. The names are borrowed. */
GPtrArray *export_collectives(const Table *table);

/* Those of them that have a rule other than the default. */
GPtrArray *export_decided_collectives(const Table *table);

/* The table's collectives, and those that its composites call: all that must reach the part of the
 * library that reads the file, if the rules are to run as they were timed. */
GPtrArray *export_steered_collectives(const Table *plan, const Library *library);

/* The rows of one collective and element size, by rising ranks. They are borrowed. */
GPtrArray *export_rows(const Table *table, const char *collective, int element_bytes);

/* The composition that `algorithm` stands for, or NULL. It comes before a flat algorithm like it,
 * which in MPICH would not use the node's shared buffers. */
const LibraryAlgorithm *export_composition(const Library *library, const char *collective,
                                           const char *algorithm);

/* Whether han or MPICH's device layer gets such calls before the flat layer does. */
gboolean export_asks_upper_layer(const Library *library, const char *collective,
                                 Occupancy occupancy);

/* Whether the library chooses `composition` by itself for some call. */
gboolean export_is_default_composition(const Library *library, const LibraryAlgorithm *composition);

/* The rows of `part` as the library can follow them safely: one element size, only algorithms that
 * the file can name, and no rows where the library should decide. `part` is the table itself, or
 * one layout of it, which may also name compositions. */
Table *export_plan(const Table *table, const Table *part, const ExportOptions *options,
                   Export *export);

/* The FileParts of a table, with at most one of each occupancy but shared nodes. */
GPtrArray *export_parts(const Table *table, const ExportOptions *options, Export *export);

/* The flat rows of all parts, for what holds in a whole job. */
Table *export_all_rows(const GPtrArray *parts);

/* The same plan with sizes as the library's file means them. Where that is the bytes of all blocks,
 * rows are cut into rank counts. */
Table *export_rekey(const Table *plan, const Library *library, Export *export);

/* Each takes FileParts whose flat rules are rekeyed. */
void export_open_mpi(const GPtrArray *parts, const ExportOptions *options, Export *export);
gboolean export_mpich(const GPtrArray *parts, const ExportOptions *options, Export *export,
                      GError **error);
void export_ucc(const GPtrArray *parts, const ExportOptions *options, Export *export);

/* Writes han's file and its flags, unless `upper` leaves everything to the default. */
void export_han(const Table *upper, const ExportOptions *options, Export *export);

void export_c(const Table *table, Export *export);

static inline TableRule *row_rule(const TableRow *row, guint index)
{
    return row->rules->pdata[index];
}

static inline gint64 row_last_byte(const TableRow *row, guint index)
{
    return index + 1 < row->rules->len ? row_rule(row, index + 1)->min_bytes - 1 : G_MAXINT64;
}

static inline gboolean is_default(const char *algorithm)
{
    return g_str_equal(algorithm, TABLE_LIBRARY_DEFAULT);
}
