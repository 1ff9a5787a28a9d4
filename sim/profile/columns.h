/* The columns of a profile under the names that profilers give them, and numbers with units. */
#pragma once

#include "models/support/delimited.h"

typedef enum {
    COLUMN_COLLECTIVE,
    COLUMN_RANKS,
    COLUMN_NODES,
    COLUMN_PPN,
    COLUMN_BYTES,
    COLUMN_CALLS,
    COLUMN_COMMUTATIVE,
    COLUMN_TIME,      /* over a row's calls */
    COLUMN_MEAN_TIME, /* of one call */
    N_PROFILE_COLUMNS
} ProfileColumn;

typedef struct {
    Delimited *table;
    int index[N_PROFILE_COLUMNS];    /* -1 if the table has none */
    double scale[N_PROFILE_COLUMNS]; /* of the heading's unit; 0 for a time without one */
} ProfileTable;

/* Fails without columns for the collective, the bytes and the calls. */
gboolean profile_table_parse(ProfileTable *profile, const char *text, const char *path,
                             GError **error);
void profile_table_clear(ProfileTable *profile);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfileTable, profile_table_clear)

/* Empty if there is no such column, or the cell has a dash or n/a. */
const char *profile_table_text(const ProfileTable *profile, guint row, ProfileColumn column);

/* A number from 0 to `max`, in bytes or microseconds. NAN for a time that has no unit. */
gboolean profile_table_number(const ProfileTable *profile, guint row, ProfileColumn column,
                              double max, double *value, GError **error);
