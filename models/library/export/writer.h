/* What the writers of the file formats share. */
#pragma once

#include "models/library/export/export.h"

/* A note that was given already is left out. */
void export_note(Export *export, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds `before` and then `value`, quoted for a shell if it needs to be. */
void export_flag(Export *export, const char *before, const char *value);

/* The collectives of a table, in its order. The names are borrowed. */
GPtrArray *export_collectives(const Table *table);

/* Those, and the collectives that the plan's composites call: all that must reach the part of the
 * library that reads the file, if the rules are to run as they were timed. */
GPtrArray *export_steered_collectives(const Table *plan, const Library *library);

/* The rows of one collective and element size, by rising ranks. They are borrowed. */
GPtrArray *export_rows(const Table *table, const char *collective, int element_bytes);

/* The table that the library can follow safely: one element size, only algorithms that the file can
 * name, and no rows where the library should decide. */
Table *export_plan(const Table *table, const ExportOptions *options, Export *export);

/* The same plan with sizes as the library's file means them. Where that is the bytes of all blocks,
 * rows are cut into rank counts. */
Table *export_rekey(const Table *plan, const Library *library, Export *export);

/* Each takes a rekeyed plan. */
void export_open_mpi(const Table *plan, const ExportOptions *options, Export *export);
gboolean export_mpich(const Table *plan, const ExportOptions *options, Export *export,
                      GError **error);
void export_ucc(const Table *plan, const ExportOptions *options, Export *export);

void export_c(const Table *table, Export *export);

static inline TableRule *row_rule(const TableRow *row, guint index)
{
    return row->rules->pdata[index];
}

static inline gboolean is_default(const char *algorithm)
{
    return g_str_equal(algorithm, TABLE_LIBRARY_DEFAULT);
}
