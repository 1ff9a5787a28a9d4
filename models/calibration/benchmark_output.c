/* The output of the OSU and Intel MPI benchmarks: sections with a title, a heading and rows, among
 * whatever else the job printed. */
#include <stdlib.h>
#include <string.h>

#include "models/calibration/benchmark_section.h"
#include "models/calibration/cut_rows.h"
#include "models/calibration/readers.h"
#include "models/support/error.h"

typedef enum {
    OSU_TITLE,
    IMB_TITLE,
    HEADING,
    BARE_HEADING,
    IMB_BANNER,
    DATATYPE,
    PROCESSES,
    GROUPS,
    FIRST_GROUP,
    IDLE,
    PAIRS,
    BUFFERS,
    COLUMN_NAME,
    LABEL,
    N_PATTERNS
} Pattern;

#define GAP "[\\s,;\"]+"
#define OSU_HEADING "Size" GAP "(?:Avg\\s+)?(?:Latency\\s*\\(us|(?:(?:Bi-)?Bandwidth\\s*\\()?MB/s)"
#define OTHER_HEADINGS                                                                             \
    "|#\\s*Avg\\s+Latency\\s*\\(us|(?:Group" GAP ")?#\\s*(?:bytes" GAP                             \
    "#repetitions|repetitions" GAP "t_)"

static GRegex *regex_of(Pattern pattern)
{
    static const char *const texts[N_PATTERNS] = {
        [OSU_TITLE] = "\\bOSU\\s+(?:MPI(-\\w+)?\\s+)?(.{1,80}?)\\s+Test\\b",
        [IMB_TITLE] = "#\\s*Benchmarking\\s+([\\w-]{1,80})",
        [HEADING] = "#\\s*" OSU_HEADING OTHER_HEADINGS,
        /* Text pasted from a page may have lost its comment marks. */
        [BARE_HEADING] = "(?:#\\s*)?" OSU_HEADING OTHER_HEADINGS,
        [IMB_BANNER] = "MPI Benchmarks?(?: Suite)? V?(\\d{1,4})(?:\\.0\\.|\\.| Update )?(\\d)?",
        [DATATYPE] = "Datatype( for reductions)?\\s*:\\s*MPI_(\\w{1,30})",
        [PROCESSES] = "#processes\\s*=\\s*(\\d{1,7})(; rank order)?",
        [GROUPS] = "(\\d{1,6}) groups of (\\d{1,7}) processes",
        [FIRST_GROUP] = "#\\s*Group\\s+0\\s*:\\s*0\\s+(\\d{1,7})",
        [IDLE] = "(\\d{1,7}) additional process",
        [PAIRS] = "\\[ pairs: (\\d{1,7}) \\](?: \\[ window size: (\\w{1,7}))?",
        [BUFFERS] = "Send Buffer on (\\w+).*Receive Buffer on (\\w+)",
        [COLUMN_NAME] =
            "Transmit Size|P\\d+ Tail \\w+|(?:(?:Avg|Min|Max)\\s+)?(?:Latency|Bandwidth)"
            "|(\\([^)]*\\))|[^\\s,;\"#(]+",
        /* A launcher's label is known even where the heading has none. */
        [LABEL] = "^\\s*(?:\\d+:\\s|\\[[\\d,]+\\](?:<stdout>:)?)",
    };
    static GRegex *compiled[N_PATTERNS];
    if (!compiled[pattern])
        compiled[pattern] = g_regex_new(texts[pattern], G_REGEX_CASELESS, 0, NULL);
    return compiled[pattern];
}

/* The two groups of a match, interned; empty where they took no part. */
static gboolean matches(Pattern pattern, const char *line, const char *groups[2])
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex_of(pattern), line, 0, &match))
        return FALSE;
    for (int i = 0; groups && i < 2; i++) {
        g_autofree char *text = g_match_info_fetch(match, i + 1);
        groups[i] = g_intern_string(text ? text : "");
    }
    return TRUE;
}

static gboolean any_matches(Pattern pattern, char *const *lines)
{
    for (; *lines; lines++)
        if (matches(pattern, *lines, NULL))
            return TRUE;
    return FALSE;
}

gboolean benchmark_output_detect(char *const *lines)
{
    const char *groups[2];
    gboolean other_test = FALSE, names_collectives = FALSE;
    for (char *const *line = lines; *line; line++) {
        if (strchr(*line, '#') && matches(HEADING, *line, NULL))
            return TRUE;
        /* As a plain table, its sizes and times would pass for one ping-pong or stream. */
        if (strstr(*line, "OSU") && matches(OSU_TITLE, *line, groups))
            other_test |=
                !g_str_equal(groups[1], "Latency") && !g_str_equal(groups[1], "Bandwidth");
        names_collectives |= strstr(*line, "collective") && strstr(*line, "algorithm");
    }
    return other_test && !names_collectives;
}

typedef enum {
    COLUMN_SIZE,
    COLUMN_SENT,
    COLUMN_TIME,
    COLUMN_BANDWIDTH,
    COLUMN_VALIDATION,
    COLUMN_DEFECTS,
    COLUMN_GROUP,
    N_COLUMNS
} Column;

typedef struct {
    Measurements *measurements;
    const MeasurementOptions *options;
    BenchmarkSection section;
    gboolean on_gpu, banner_gpu;
    gboolean lacks_heading;             /* so far, below a title of OSU */
    gboolean in_table, commas_separate; /* otherwise commas are decimal marks */
    int columns[N_COLUMNS];             /* the place of each in a row, or -1 */
    LaunchLine launch;                  /* of the title to come */
    RowShape shape;
    GArray *rows;        /* of BenchmarkRow */
    GPtrArray *unknown;  /* titles, interned */
    GPtrArray *left_out; /* messages */
    char *question;      /* the first of them that the user can answer */
} Scanner;

static void scanner_clear(Scanner *scanner)
{
    g_array_unref(scanner->rows);
    g_ptr_array_unref(scanner->unknown);
    g_ptr_array_unref(scanner->left_out);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scanner, scanner_clear)

static void note_unknown(Scanner *scanner)
{
    const char *title = scanner->section.title;
    if (*title && !g_ptr_array_find(scanner->unknown, title, NULL))
        g_ptr_array_add(scanner->unknown, (gpointer)title);
}

static void hand_over_rows(Scanner *scanner)
{
    const BenchmarkSection *section = &scanner->section;
    if (scanner->rows->len == 0)
        return;
    g_autofree char *reason = NULL;
    SectionOutcome outcome = benchmark_section_add(scanner->measurements, section, scanner->rows,
                                                   &scanner->options->facts, &reason);
    g_array_set_size(scanner->rows, 0);
    if (outcome == SECTION_UNKNOWN)
        note_unknown(scanner);
    if (outcome == SECTION_USED && scanner->on_gpu)
        measurements_warn_once(scanner->measurements,
                               "%s: the buffers were on a GPU, but collsim simulates host memory",
                               section->path);
    for (guint i = 0; reason && i < scanner->left_out->len; i++)
        if (g_str_has_suffix(scanner->left_out->pdata[i], reason))
            return;
    if (!reason)
        return;
    char *message = g_strdup_printf("%s:%d: %s %s", section->path, section->line,
                                    *section->title ? section->title : "the table", reason);
    g_ptr_array_add(scanner->left_out, message);
    if (outcome == SECTION_UNTOLD && !scanner->question)
        scanner->question = message;
}

/* What IMB's banner said holds for all its sections. */
static void open_section(Scanner *scanner, TimingMethod suite, const char *title, int line)
{
    hand_over_rows(scanner);
    if (scanner->lacks_heading && title != scanner->section.title)
        note_unknown(scanner);
    scanner->lacks_heading = FALSE;
    BenchmarkSection before = scanner->section;
    scanner->section = (BenchmarkSection){before.path, line, suite, title, .stride = 1};
    if (suite == METHOD_IMB && before.suite == METHOD_IMB) {
        scanner->section.type = before.type;
        scanner->section.red_type = before.red_type;
        scanner->section.imb_release = before.imb_release;
    }
    scanner->in_table = FALSE;
    scanner->on_gpu = suite == METHOD_IMB && scanner->banner_gpu;
}

static int number_in(const char *digits)
{
    return (int)strtol(digits, NULL, 10);
}

static gboolean read_title(Scanner *scanner, const char *line, int number)
{
    const char *groups[2];
    if (matches(OSU_TITLE, line, groups)) {
        open_section(scanner, METHOD_OSU, groups[1], number);
        scanner->section.launch = scanner->launch;
        scanner->launch = (LaunchLine){0};
        scanner->on_gpu = *groups[0] != '\0';
        scanner->lacks_heading = strchr(line, '#') != NULL;
    } else if (matches(IMB_TITLE, line, groups)) {
        open_section(scanner, METHOD_IMB, groups[0], number);
    } else if (matches(IMB_BANNER, line, groups)) {
        scanner->banner_gpu = strstr(line, "GPU") != NULL;
        open_section(scanner, METHOD_IMB, g_intern_string(""), number);
        scanner->section.imb_release = 10 * number_in(groups[0]) + number_in(groups[1]);
    } else {
        return FALSE;
    }
    return TRUE;
}

/* Unlike commands with no output between them are a script's listing, and say nothing of a run. */
static gboolean read_launch(Scanner *scanner, const char *line, int number)
{
    LaunchLine launch, before = scanner->launch;
    if (!launch_line_read(line, number, &launch))
        return FALSE;
    if (before.line && (before.program != launch.program || before.ranks != launch.ranks ||
                        before.ppn != launch.ppn))
        launch.program = NULL;
    scanner->launch = launch;
    return TRUE;
}

static gboolean read_remark(Scanner *scanner, const char *line)
{
    BenchmarkSection *section = &scanner->section;
    const char *groups[2];
    if (matches(DATATYPE, line, groups)) {
        hand_over_rows(scanner);
        g_autofree char *type = g_ascii_strdown(groups[1], -1);
        *(*groups[0] ? &section->red_type : &section->type) = g_intern_string(type);
    } else if (matches(PROCESSES, line, groups)) {
        hand_over_rows(scanner);
        section->processes = number_in(groups[0]);
        section->groups = section->idle = 0;
        section->stride = *groups[1] ? 0 : 1;
    } else if (matches(GROUPS, line, groups)) {
        hand_over_rows(scanner);
        section->processes = MAX(number_in(groups[1]), 1);
        section->groups = MIN(number_in(groups[0]), (1 << 24) / section->processes);
        section->stride = 0;
    } else if (matches(FIRST_GROUP, line, groups)) {
        section->stride = MIN(number_in(groups[0]), (1 << 24) / MAX(section->processes, 1));
    } else if (matches(IDLE, line, groups)) {
        section->idle = number_in(groups[0]);
    } else if (matches(PAIRS, line, groups)) {
        hand_over_rows(scanner);
        section->pairs = number_in(groups[0]);
        section->window = number_in(groups[1]);
    } else if (matches(BUFFERS, line, groups)) {
        scanner->on_gpu = !g_str_equal(groups[0], "HOST") || !g_str_equal(groups[1], "HOST");
    } else {
        return FALSE;
    }
    return TRUE;
}

static void find_columns(Scanner *scanner, const char *heading)
{
    static const char *const names[N_COLUMNS] = {
        [COLUMN_SIZE] = "^(size|bytes)$",
        [COLUMN_SENT] = "^transmit size",
        [COLUMN_TIME] = "^((avg\\s+)?latency$|t(_max)?\\[usec)",
        [COLUMN_BANDWIDTH] = "^((bi-)?bandwidth|mb/s|mbytes/sec)$",
        [COLUMN_VALIDATION] = "^validation",
        [COLUMN_DEFECTS] = "^defects",
        [COLUMN_GROUP] = "^group$"};
    for (int column = 0; column < N_COLUMNS; column++)
        scanner->columns[column] = -1;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(regex_of(COLUMN_NAME), heading, 0, &match);
    for (int place = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        for (int column = 0; column < N_COLUMNS; column++)
            if (scanner->columns[column] < 0 &&
                g_regex_match_simple(names[column], name, G_REGEX_CASELESS, 0))
                scanner->columns[column] = place;
        place += *name != '(';
    }
}

static void read_heading(Scanner *scanner, const char *heading, int number)
{
    BenchmarkSection *section = &scanner->section;
    hand_over_rows(scanner);
    find_columns(scanner, heading);
    scanner->shape = (RowShape){0};
    scanner->lacks_heading = FALSE;
    section->line = section->line ? section->line : number;
    section->suite = strstr(heading, "repetitions") ? METHOD_IMB : METHOD_OSU;
    section->has_bandwidth_only = scanner->columns[COLUMN_TIME] < 0;
    scanner->commas_separate = strchr(heading, ',') != NULL;
    scanner->in_table = !section->has_bandwidth_only || scanner->columns[COLUMN_BANDWIDTH] >= 0;
    if (!scanner->in_table)
        note_unknown(scanner);
    else if (scanner->columns[COLUMN_SENT] >= 0)
        measurements_warn_once(scanner->measurements,
                               "%s: a derived datatype was sent, so Transmit Size is taken for the "
                               "bytes, and the times include packing",
                               section->path);
}

static GStrv split_words(const char *line, gboolean commas_separate)
{
    g_autofree char *bare = g_regex_replace_literal(regex_of(LABEL), line, -1, 0, "", 0, NULL);
    for (char *at = bare; *at; at++)
        if (*at == ',' && !commas_separate && at > bare && g_ascii_isdigit(at[-1]) &&
            g_ascii_isdigit(at[1]))
            *at = '.';
    g_auto(GStrv) parts = g_strsplit_set(bare, " \t,;\"", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **part = parts; *part; part++)
        if (**part)
            g_strv_builder_add(words, *part);
    return g_strv_builder_end(words);
}

/* Empty if the table or the row has no such column. */
static const char *cell(const Scanner *scanner, GStrv words, Column column)
{
    int place = scanner->columns[column];
    return place >= 0 && place < (int)g_strv_length(words) ? words[place] : "";
}

static gboolean parse_result(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return !*end && *value > 1e-6 && *value < 1e12;
}

static gboolean parse_bytes(const char *text, gint64 *bytes)
{
    return g_ascii_string_to_signed(text, 10, 0, G_GINT64_CONSTANT(1) << 50, bytes, NULL);
}

static Column result_column(const Scanner *scanner)
{
    return scanner->section.has_bandwidth_only ? COLUMN_BANDWIDTH : COLUMN_TIME;
}

/* NULL, or the word that should have been a result. */
static const char *read_results(const Scanner *scanner, GStrv words, BenchmarkRow *row)
{
    gboolean rate = scanner->section.has_bandwidth_only;
    const char *text = cell(scanner, words, result_column(scanner));
    const char *sent = cell(scanner, words, COLUMN_SENT);
    double value;
    if (!parse_result(text, &value))
        return text;
    if (scanner->columns[COLUMN_SENT] >= 0 && !parse_bytes(sent, &row->bytes))
        return sent;
    row->seconds = rate ? (double)row->bytes / (value * 1e6) : value * 1e-6;
    return NULL;
}

static void read_row(Scanner *scanner, const char *line, int number, gboolean ends_file)
{
    g_auto(GStrv) words = split_words(line, scanner->commas_separate);
    const char *path = scanner->section.path;
    gboolean sized = scanner->columns[COLUMN_SIZE] >= 0;
    BenchmarkRow row = {.line = number};
    if (!words[0] || !g_ascii_isdigit(*words[0]) ||
        (sized && !parse_bytes(cell(scanner, words, COLUMN_SIZE), &row.bytes)))
        return;
    const char *fault = read_results(scanner, words, &row);
    if (scanner->section.has_bandwidth_only && row.bytes == 0)
        return;
    int result = scanner->columns[result_column(scanner)];
    gboolean is_cut =
        (!fault || !*fault) && row_is_cut(&scanner->shape, line, words, result, ends_file);
    if (!fault && !is_cut)
        row_shape_add(&scanner->shape, line, words);
    if (is_cut)
        cut_row_warn(scanner->measurements, path, number);
    else if (fault)
        measurements_warn(scanner->measurements, "%s:%d: left out, as '%.40s' is not a result",
                          path, number, fault);
    else if (g_ascii_strncasecmp(cell(scanner, words, COLUMN_VALIDATION), "fail", 4) == 0 ||
             g_ascii_strtod(cell(scanner, words, COLUMN_DEFECTS), NULL) > 0)
        measurements_warn(scanner->measurements, "%s:%d: left out, as it failed validation", path,
                          number);
    else
        g_array_append_val(scanner->rows, row);
    /* A barrier has one row, and nothing tells it from the numbers that follow. */
    scanner->in_table = sized || scanner->columns[COLUMN_GROUP] >= 0 || fault;
}

/* What was left out is an error if nothing that the caller needs is left. */
static gboolean conclude(Scanner *scanner, gboolean has_rows, gboolean has_calls, GError **error)
{
    const char *path = scanner->section.path;
    g_ptr_array_add(scanner->unknown, NULL);
    g_autofree char *unknown = g_strjoinv(", ", (char **)scanner->unknown->pdata);
    if (scanner->question && !(scanner->options->needs_calls ? has_calls : has_rows))
        return fail_input(error, "%s", scanner->question);
    if (!has_rows && scanner->left_out->len > 0)
        return fail_input(error, "%s", (char *)scanner->left_out->pdata[0]);
    const char *titles = *unknown ? unknown : scanner->section.title;
    if (!has_rows)
        return fail_input(error,
                          "%s has no results of pairs of ranks or of blocking collectives "
                          "that collsim can use%s%s",
                          path, *titles ? "; it holds " : "", titles);
    for (guint i = 0; i < scanner->left_out->len; i++)
        measurements_warn(scanner->measurements, "%s; it is left out, with all like it",
                          (char *)scanner->left_out->pdata[i]);
    if (*unknown)
        measurements_warn(scanner->measurements, "%s: not used: %s", path, unknown);
    return TRUE;
}

gboolean benchmark_output_read(Measurements *measurements, char **lines, const char *path,
                               const MeasurementOptions *options, GError **error)
{
    g_auto(Scanner) scanner = {
        measurements,
        options,
        {g_intern_string(path), .title = g_intern_string(""), .stride = 1},
        .rows = g_array_new(FALSE, FALSE, sizeof(BenchmarkRow)),
        .unknown = g_ptr_array_new(),
        .left_out = g_ptr_array_new_with_free_func(g_free),
    };
    guint pairs = measurements->pairs->len, calls = measurements->calls->len;
    const GRegex *heading = regex_of(any_matches(HEADING, lines) ? HEADING : BARE_HEADING);
    line_prefix_remove(lines, heading);
    for (int i = 0; lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        int start;
        if (read_title(&scanner, lines[i], i + 1) || read_launch(&scanner, lines[i], i + 1) ||
            read_remark(&scanner, lines[i]))
            continue;
        if (g_regex_match(heading, lines[i], 0, &match) &&
            g_match_info_fetch_pos(match, 0, &start, NULL))
            read_heading(&scanner, lines[i] + start, i + 1);
        else if (scanner.in_table)
            read_row(&scanner, lines[i], i + 1, !lines[i + 1]);
    }
    hand_over_rows(&scanner);
    if (scanner.lacks_heading)
        note_unknown(&scanner);
    repeated_runs_check(measurements, calls);
    gboolean has_calls = measurements->calls->len > calls;
    return conclude(&scanner, has_calls || measurements->pairs->len > pairs, has_calls, error);
}
