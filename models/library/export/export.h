/* A decision table as a library's tuning file, or as C. */
#pragma once

#include "models/library/facts/library.h"

typedef struct {
    const Library *library; /* NULL for C */
    const char *path;       /* where the library will find the file */
    gboolean assume_commutative, assume_uniform_types;
    gboolean extrapolate; /* also decide for rank counts outside the tuned range */
    const char *mpich;    /* MPICH's base tree: see mpich_tree_find() */
} ExportOptions;

typedef struct {
    GString *text;
    /* A second file, for han or MPICH's device layer; NULLs if none is needed. */
    char *upper_path;
    GString *upper_text;
    char *scope;            /* what the table was tuned for, for comments; may be empty */
    gboolean follows_nodes; /* each listed ppn has rules of its own, or a share in a compromise */
    GPtrArray *flags;       /* shell words that make the library use the file */
    GPtrArray *notes;       /* what was lost, and what to beware of */
} Export;

/* The table's algorithms must be in their shortest form. */
Export *export_table(const Table *table, const ExportOptions *options, GError **error);
void export_free(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)
