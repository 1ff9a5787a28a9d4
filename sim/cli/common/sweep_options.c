#include "sim/cli/common/sweep_options.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/case/block_file.h"
#include "sim/case/blocks.h"
#include "sim/cli/common/command.h"
#include "sim/support/names.h"
#include "sim/support/note.h"

enum { ROUNDINGS_SHOWN = 6 };

void sweep_options_add(SweepOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"ranks", 0, 0, G_OPTION_ARG_FILENAME, &options->ranks,
         "Rank counts, such as 7,16..20 or 2-8", "LIST"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &options->size,
         "Sizes in bytes, such as 100,1K..4M; a range doubles", "LIST"},
        {"count", 0, 0, G_OPTION_ARG_FILENAME, &options->count,
         "Element counts, in place of --size", "LIST"},
        {"type", 0, 0, G_OPTION_ARG_FILENAME, &options->type,
         "char, short, int, long, float, double (the default) or an MPI name",
         options->takes_types ? "LIST" : "TYPE"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

void sweep_options_add_blocks(SweepOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"blocks", 0, 0, G_OPTION_ARG_FILENAME, &options->blocks,
         "For v collectives and reduce_scatter: equal (the default), uneven, sparse, strided, "
         "reversed, gaps, shuffled, or a file of sizes in bytes",
         "KIND"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

static gboolean read_block_file(SweepOptions *options, gboolean ranks_given, GError **error)
{
    Case *call = &options->listed;
    gint64 rounded = 0;
    g_autofree char *text = files_read_text(options->blocks, error);
    if (!text || !sweep_options_type(options, &call->type, error) ||
        !block_file_parse(text, options->blocks, call, &rounded, error))
        return FALSE;
    if (options->size || options->count)
        return fail_input(error, "%s gives the sizes, so leave out --size and --count",
                          options->blocks);
    if (rounded)
        note_once("note: %" G_GINT64_FORMAT " of the sizes in %s are rounded up to whole elements "
                  "of %s; --type char keeps them",
                  rounded, options->blocks, case_types[call->type].name);
    g_autofree char *count = g_strdup_printf("%" G_GINT64_FORMAT, call->count);
    g_autofree char *ranks = g_strdup_printf("%d", call->ranks);
    options->count = (char *)g_intern_string(count);
    if (!options->ranks && !ranks_given)
        options->ranks = (char *)g_intern_string(ranks);
    return TRUE;
}

gboolean sweep_options_read_blocks(SweepOptions *options, CollCollective collective,
                                   gboolean in_place, gboolean ranks_given, GError **error)
{
    const char *typed = options->blocks, *name = coll_collectives[collective].name;
    options->listed = (Case){.collective = collective, .in_place = in_place};
    if (!typed)
        return TRUE;
    int kind = names_find("kind of blocks", typed, case_blocks_names, NULL);
    if (kind != CASE_BLOCKS_EQUAL && !coll_collectives[collective].has_counts)
        return fail_input(error, "--blocks: those of %s are always equal", name);
    if (kind < 0 && (strpbrk(typed, "./") || g_file_test(typed, G_FILE_TEST_EXISTS)))
        return read_block_file(options, ranks_given, error);
    if (kind >= blocks_n_kinds(collective))
        return fail_input(error, "--blocks %s needs displacements, which %s lacks", typed, name);
    options->listed.blocks = MAX(kind, 0);
    return names_find("kind of blocks", typed, case_blocks_names, error) >= 0;
}

void sweep_options_add_kind(SweepOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {{"blocks", 0, 0, G_OPTION_ARG_FILENAME, &options->blocks,
                                     "For the v collectives: equal (the default), uneven, sparse, "
                                     "strided, reversed, gaps or shuffled",
                                     "KIND"},
                                    G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

gboolean sweep_options_read_kind(SweepOptions *options, gboolean simulates, GError **error)
{
    if (options->blocks && !simulates)
        return fail_input(error, "--blocks does not go with a profile or with measurements");
    int kind = options->blocks
                   ? names_find("kind of blocks", options->blocks, case_blocks_names, error)
                   : CASE_BLOCKS_EQUAL;
    options->listed.blocks = MAX(kind, 0);
    return kind >= 0;
}

CaseBlocks sweep_options_kind_for(const SweepOptions *options, CollCollective collective)
{
    if (coll_collectives[collective].has_displs)
        return options->listed.blocks;
    if (options->listed.blocks != CASE_BLOCKS_EQUAL)
        note_once("note: --blocks is for the v collectives; the others keep equal blocks");
    return CASE_BLOCKS_EQUAL;
}

const char *sweep_options_blocks_name(const SweepOptions *options, const Case *call)
{
    if (call->blocks == CASE_BLOCKS_LISTED)
        return options->blocks;
    return call->blocks == CASE_BLOCKS_EQUAL ? NULL : case_blocks_names[call->blocks];
}

GArray *sweep_parse_list(const char *option, const char *text, ListSteps steps, gint64 min,
                         gint64 max, GError **error)
{
    GArray *values = units_parse_list(text, steps, min, max, error);
    if (!values)
        g_prefix_error(error, "%s: ", option);
    return values;
}

GArray *sweep_options_ranks(const SweepOptions *options, ListSteps steps, GError **error)
{
    if (!options->ranks) {
        fail_input(error, "--ranks is missing");
        return NULL;
    }
    return sweep_parse_list("--ranks", options->ranks, steps, 1, CASE_MAX_RANKS, error);
}

gboolean sweep_options_type(const SweepOptions *options, CaseType *type, GError **error)
{
    *type = CASE_TYPE_DOUBLE;
    if (options->type && !case_parse_type(options->type, type, error))
        return FALSE;
    return case_types[*type].size == case_types[*type].extent ||
           fail_input(error, "--type %s has gaps, and only `check` takes it", options->type);
}

/* Sizes that round to the same count become one. */
static GArray *round_up_to_elements(const GArray *sizes, CaseType type)
{
    int element = case_types[type].size, rounded = 0;
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) changes = g_string_new(NULL);
    for (guint i = 0; i < sizes->len; i++) {
        gint64 size = g_array_index(sizes, gint64, i), count = (size + element - 1) / element;
        if (size % element != 0 && rounded++ < ROUNDINGS_SHOWN)
            g_string_append_printf(changes, "%s%" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                                   changes->len ? ", " : "", size, count * element);
        if (g_hash_table_add(seen, GSIZE_TO_POINTER(count)))
            g_array_append_val(counts, count);
    }
    if (rounded > ROUNDINGS_SHOWN)
        g_string_append_printf(changes, " and %d more", rounded - ROUNDINGS_SHOWN);
    if (rounded)
        note_once("note: --size is rounded up to whole elements of %s (%d bytes): %s",
                  case_types[type].name, element, changes->str);
    return counts;
}

GArray *sweep_options_counts(const SweepOptions *options, CaseType type, gboolean ends_only,
                             GError **error)
{
    if (!options->size == !options->count) {
        fail_input(error, "give either --size or --count");
        return NULL;
    }
    if (options->count)
        return sweep_parse_list("--count", options->count, ends_only ? LIST_ENDS : LIST_EVERY, 0,
                                G_MAXINT, error);
    g_autoptr(GArray) sizes =
        sweep_parse_list("--size", options->size, ends_only ? LIST_ENDS : LIST_DOUBLING, 0,
                         (gint64)G_MAXINT * case_types[type].size, error);
    if (!sizes)
        return NULL;
    g_autofree char *unreached = units_unreached_ends(options->size, sizes);
    if (unreached)
        note_once("note: a range of --size doubles, so %s; list the end too if you want it",
                  unreached);
    return round_up_to_elements(sizes, type);
}

GArray *sweep_options_cases_at(const SweepOptions *options, CollCollective collective,
                               const GArray *ranks, GError **error)
{
    const Case *listed = &options->listed;
    Case call = {
        .collective = collective, .blocks = listed->blocks, .listed_counts = listed->listed_counts};
    for (guint i = 0; listed->listed_counts && i < ranks->len; i++) {
        if (g_array_index(ranks, gint64, i) != listed->ranks) {
            fail_input(error, "%s has the sizes of %d ranks, not of %" G_GINT64_FORMAT,
                       options->blocks, listed->ranks, g_array_index(ranks, gint64, i));
            return NULL;
        }
    }
    if (!sweep_options_type(options, &call.type, error))
        return NULL;
    /* A barrier has no size, whatever was asked. */
    const SweepOptions *sizes =
        coll_collectives[collective].has_data ? options : &(SweepOptions){.count = "0"};
    g_autoptr(GArray) counts = sweep_options_counts(sizes, call.type, FALSE, error);
    if (!counts || !sweep_check_size((gint64)ranks->len * counts->len, error))
        return NULL;
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < ranks->len * counts->len; i++) {
        call.ranks = (int)g_array_index(ranks, gint64, i / counts->len);
        call.count = g_array_index(counts, gint64, i % counts->len);
        g_array_append_val(cases, call);
    }
    return cases;
}

GArray *sweep_options_cases(const SweepOptions *options, CollCollective collective, GError **error)
{
    g_autoptr(GArray) ranks = sweep_options_ranks(options, LIST_EVERY, error);
    return ranks ? sweep_options_cases_at(options, collective, ranks, error) : NULL;
}

gboolean sweep_check_size(gint64 cases, GError **error)
{
    return cases <= SWEEP_MAX_CASES ||
           fail_input(error, "the sweep has %" G_GINT64_FORMAT " cases, above the limit of %d",
                      cases, SWEEP_MAX_CASES);
}
