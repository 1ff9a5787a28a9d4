/* The sizes of a call's blocks from a table of text, in bytes.
 *
 * An alltoallv takes a matrix with a row for each sender, or columns named source, destination and
 * bytes. The other collectives take one row or one column. Ranks may label rows and columns. */
#pragma once

#include "sim/case/case.h"

enum { BLOCK_FILE_MAX_MATRIX_RANKS = 4096 };

/* Takes the collective, the type and `in_place` from `call`, and sets its ranks, its blocks, and as
 * its count the largest. Sizes are rounded up to whole elements, and `rounded` counts those. */
gboolean block_file_parse(const char *text, const char *path, Case *call, gint64 *rounded,
                          GError **error);
