#include "sim/profile/columns.h"

#include <math.h>
#include <string.h>

#include "models/support/error.h"

typedef struct {
    const char *names; /* each between blanks; NULL ends a list */
    double scale;
} Unit;

static const Unit NO_UNITS[] = {{NULL, 0}};
static const Unit COUNTS[] = {{" k ", 1e3}, {" m ", 1e6}, {" g ", 1e9}, {NULL, 0}};
static const Unit SIZES[] = {{" b byte bytes ", 1},
                             {" k kb kib kbyte kbytes ", 0x1p10},
                             {" m mb mib mbyte mbytes ", 0x1p20},
                             {" g gb gib gbyte gbytes ", 0x1p30},
                             {NULL, 0}};
static const Unit TIMES[] = {{" ns nsec nsecs nanoseconds ", 1e-3},
                             {" us μs usec usecs microseconds ", 1},
                             {" ms msec msecs milliseconds ", 1e3},
                             {" s sec secs seconds ", 1e6},
                             {NULL, 0}};

#define OF "(no|num|number|n)?(of)?"
#define MEAN "(avg|average|mean)"
#define OF_ONE_CALL(size) MEAN "?(message|msg|buffer|data)?" size "(percall|call)?"

/* A heading is one of `names`, the likelier first and with blanks between, and then any unit. */
static const struct {
    const char *title, *names;
    const Unit *units;
} KINDS[N_PROFILE_COLUMNS] = {
    [COLUMN_COLLECTIVE] = {"collective",
                           "collectives?|coll (mpi)?(call|function|func|routine)(name)? "
                           "(mpi)?(operation|op|name|event|region)",
                           NO_UNITS},
    [COLUMN_RANKS] = {"ranks",
                      "(comm|communicator)size " OF "(mpi)?(ranks|procs|processes|tasks|pes)|np",
                      NO_UNITS},
    [COLUMN_NODES] = {"nodes", OF "(nodes|hosts)", NO_UNITS},
    [COLUMN_PPN] = {"ppn", "ppn|(ranks|procs|processes|tasks)(per|a)?node", NO_UNITS},
    [COLUMN_BYTES] = {"bytes", OF_ONE_CALL("bytes") " " OF_ONE_CALL("(size|length|len)"), SIZES},
    [COLUMN_CALLS] = {"calls", OF "(total)?(calls|invocations|visits)|callcount counts?", COUNTS},
    [COLUMN_COMMUTATIVE] = {"commutative", "(is)?commutative", NO_UNITS},
    [COLUMN_TIME] = {"time", "(total|tot|mpi)?time(total)?", TIMES},
    [COLUMN_MEAN_TIME] = {"time", MEAN "time|time(percall|call)", TIMES},
};

static const char *const HEADER_WORDS[] = {
    "collective", "function", "call", "routine", "name",   "operation", "mpi",   "ranks",   "comm",
    "proc",       "tasks",    "np",   "nodes",   "ppn",    "bytes",     "size",  "message", "msg",
    "buffer",     "ncalls",   "num",  "count",   "visits", "time",      "total", "avg",     NULL};

/* 0 if it is none of them. */
static double scale_of(const Unit *units, const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    for (; units->names; units++)
        if (strstr(units->names, word))
            return units->scale;
    return 0;
}

static void find_column(ProfileTable *profile, ProfileColumn column)
{
    const Delimited *table = profile->table;
    g_auto(GStrv) names = g_strsplit(KINDS[column].names, " ", -1);
    profile->index[column] = -1;
    for (char **name = names; *name; name++) {
        g_autofree char *pattern = g_strdup_printf("^(?:%s)(?:in)?(?<unit>.*)$", *name);
        g_autoptr(GRegex) heading = g_regex_new(pattern, 0, 0, NULL);
        for (int index = 0; table->names[index]; index++) {
            g_autoptr(GMatchInfo) match = NULL;
            if (strchr(table->headings[index], '%') ||
                !g_regex_match(heading, table->names[index], 0, &match))
                continue;
            g_autofree char *unit = g_match_info_fetch_named(match, "unit");
            double scale = scale_of(KINDS[column].units, *unit ? unit : table->units[index]);
            if (*unit && scale == 0)
                continue;
            profile->index[column] = index;
            profile->scale[column] = scale > 0 || KINDS[column].units == TIMES ? scale : 1;
            return;
        }
    }
}

/* So that blanks can separate the cells, a unit joins its number, and a heading becomes one word.
 */
static char *join_words(const char *text)
{
    static const char pattern[] =
        "(?i)(?|(\\d) (?=(?:[kmg]i?b?|b|bytes?|[mnuμ]?s|secs?)(?:[\\s,;|\"]|$))"
        "|\\b(comm|communicator|message|msg\\.?|buffer|data|mpi|total|avg\\.?|average|mean|min|max)"
        " (?=size|bytes|length|count|time|function|routine|message|msg)"
        "|\\b(mpi|total) (?=call)|\\b(number|num|no\\.|of|per|in) (?=[a-z])"
        "|\\b(ranks|tasks|time|bytes|size) (?=per |in )|(?<=\\S)(\\s+[#%]) "
        "(?=[a-z])|(?<=\\S)(\\s+call) (?=count))";
    g_autoptr(GRegex) gap = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_auto(GStrv) lines = delimited_lines(text);
    for (char **line = lines; *line; line++) {
        g_autofree char *apart = *line;
        *line = g_regex_replace(gap, apart, -1, 0, "\\1", 0, NULL);
    }
    return g_strjoinv("\n", lines);
}

/* The length of a cell without its unit. */
static gsize number_length(const char *cell)
{
    gsize length = strlen(cell);
    while (length > 0 && !g_ascii_isdigit(cell[length - 1]))
        length--;
    return length;
}

/* Most numbers here are whole, so 10,000 is ten thousand even beside 4096, unless another number
 * shows that the comma sets off decimals. 0 if that stays open. */
static char decimal_mark(const ProfileTable *profile)
{
    const Delimited *table = profile->table;
    g_autoptr(GRegex) open = g_regex_new("^[1-9]\\d?\\d?[.,]\\d{3}(\\D*)$", 0, 0, NULL);
    gint64 shown = 0, by_whole_numbers = 0;
    gboolean is_doubtful = FALSE;
    for (guint row = 0; row < table->rows->len; row++) {
        for (ProfileColumn column = COLUMN_RANKS; column < N_PROFILE_COLUMNS; column++) {
            const char *cell = profile_table_text(profile, row, column);
            const char *point = strrchr(cell, '.'), *comma = strrchr(cell, ',');
            const char *last = !comma || (point && point > comma) ? point : comma;
            if (!last || !g_ascii_isdigit(*cell))
                continue;
            int for_point = last == point ? 1 : -1;
            gboolean has_unit = cell[number_length(cell)] != '\0';
            if (!g_regex_match(open, cell, 0, NULL))
                shown += strchr(cell, *last) == last ? for_point : -for_point;
            else if (column < COLUMN_TIME && !has_unit && (column != COLUMN_BYTES || comma))
                by_whole_numbers -= for_point;
            else
                is_doubtful |= comma || column == COLUMN_BYTES || table->separator == ';';
        }
    }
    gint64 lead = shown ? shown : by_whole_numbers;
    if (lead == 0)
        return is_doubtful ? 0 : '.';
    return lead > 0 ? '.' : ',';
}

gboolean profile_table_parse(ProfileTable *profile, const char *text, const char *path,
                             GError **error)
{
    g_autofree char *joined = join_words(text);
    g_autoptr(GError) cause = NULL;
    profile->table = delimited_parse_ragged(joined, path, HEADER_WORDS, &cause);
    if (cause && strstr(cause->message, "found no table"))
        return fail_input(
            error, "%s has no header; name the columns collective, ranks, bytes and calls", path);
    if (cause)
        return fail_input(error, "%s", cause->message);
    for (ProfileColumn column = 0; column < N_PROFILE_COLUMNS; column++) {
        find_column(profile, column);
        if (profile->index[column] < 0 &&
            (column == COLUMN_COLLECTIVE || column == COLUMN_BYTES || column == COLUMN_CALLS))
            return fail_input(error,
                              "%s has no column named %s; a profile needs collective, ranks, bytes "
                              "(of one call) and calls",
                              path, KINDS[column].title);
    }
    profile->table->decimal_mark = decimal_mark(profile);
    return TRUE;
}

void profile_table_clear(ProfileTable *profile)
{
    g_clear_pointer(&profile->table, delimited_free);
}

const char *profile_table_text(const ProfileTable *profile, guint row, ProfileColumn column)
{
    static const char *const blanks[] = {"-", "--", "–", "—", "n/a", "N/A", "NA", NULL};
    int index = profile->index[column];
    const char *cell = index < 0 ? "" : delimited_text(profile->table, row, index);
    return g_strv_contains(blanks, cell) ? "" : cell;
}

gboolean profile_table_number(const ProfileTable *profile, guint row, ProfileColumn column,
                              double max, double *value, GError **error)
{
    const char *cell = profile_table_text(profile, row, column);
    gsize length = number_length(cell);
    g_autofree char *unit = g_strstrip(g_ascii_strdown(cell + length, -1));
    double own_scale = scale_of(KINDS[column].units, unit);
    double scale = own_scale > 0 ? own_scale : profile->scale[column];
    g_autofree char *number = g_strndup(cell, own_scale > 0 ? length : strlen(cell));
    if (!delimited_number_in(profile->table, row, profile->index[column], number, value, error))
        return FALSE;
    gboolean is_counted = KINDS[column].units == NO_UNITS || (column == COLUMN_CALLS && scale == 1);
    if (*value < 0 || *value * scale > max || (is_counted && *value != floor(*value))) {
        fail_input(error, "column %s: '%.80s' is not a %snumber from 0 to %.0f",
                   KINDS[column].title, cell, is_counted ? "whole " : "", max);
        return delimited_locate(profile->table, row, error);
    }
    *value = scale > 0 ? *value * scale : NAN;
    return TRUE;
}
