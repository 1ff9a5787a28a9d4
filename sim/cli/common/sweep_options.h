/* The options that span a sweep: ranks, sizes or counts, and the type. */
#pragma once

#include "models/support/units.h"
#include "sim/case/case.h"

enum { SWEEP_MAX_CASES = 200000 };

typedef struct {
    char *ranks, *size, *count, *type;
    gboolean takes_types; /* set before sweep_options_add() if --type is a list */
    char *blocks;
    Case listed; /* what sweep_options_read_blocks() made of it: the blocks, of a file all sizes */
} SweepOptions;

void sweep_options_add(SweepOptions *options, GOptionContext *context);

/* --blocks, for the commands that then call sweep_options_read_blocks(). */
void sweep_options_add_blocks(SweepOptions *options, GOptionContext *context);

/* Lets the cases below have those blocks. A file stands for --size and, unless `ranks_given` in
 * another way, for --ranks. */
gboolean sweep_options_read_blocks(SweepOptions *options, CollCollective collective,
                                   gboolean in_place, gboolean ranks_given, GError **error);

/* For the commands that choose their own ranks and sizes, and so take no file: the kind of blocks
 * of their v collectives. `simulates` is FALSE if the calls come from elsewhere. */
void sweep_options_add_kind(SweepOptions *options, GOptionContext *context);
gboolean sweep_options_read_kind(SweepOptions *options, gboolean simulates, GError **error);
CaseBlocks sweep_options_kind_for(const SweepOptions *options, CollCollective collective);

/* For a row of results: the kind of blocks or their file; NULL for equal ones. */
const char *sweep_options_blocks_name(const SweepOptions *options, const Case *call);

/* --ranks, as gint64. */
GArray *sweep_options_ranks(const SweepOptions *options, ListSteps steps, GError **error);

/* --type: one type, double by default. */
gboolean sweep_options_type(const SweepOptions *options, CaseType *type, GError **error);

/* --count, or --size rounded up to elements of `type`, as gint64. Notes what was rounded or not
 * reached. `ends_only` keeps ranges unexpanded. */
GArray *sweep_options_counts(const SweepOptions *options, CaseType type, gboolean ends_only,
                             GError **error);

/* A Case without an algorithm for every rank count and then every count. */
GArray *sweep_options_cases(const SweepOptions *options, CollCollective collective, GError **error);

/* The same at `ranks` (gint64), in place of --ranks. */
GArray *sweep_options_cases_at(const SweepOptions *options, CollCollective collective,
                               const GArray *ranks, GError **error);

/* units_parse_list(), with the option's name before an error. */
GArray *sweep_parse_list(const char *option, const char *text, ListSteps steps, gint64 min,
                         gint64 max, GError **error);

/* Fails above SWEEP_MAX_CASES. */
gboolean sweep_check_size(gint64 cases, GError **error);
