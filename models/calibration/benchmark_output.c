/* The output of the OSU and Intel MPI benchmarks: sections with a title, a heading and rows, among
 * whatever else the job printed. */
#include <math.h>
#include <string.h>

#include "models/calibration/readers.h"
#include "models/support/error.h"

#define UNUSED_SERIES N_SERIES

typedef enum { TITLE, HEADING, LABEL, N_PATTERNS } LineKind;

static GRegex *regex_of(LineKind pattern)
{
    static const char *const texts[N_PATTERNS] = {
        [TITLE] = "#\\s*(?|OSU\\s+(?:MPI(?:-\\w+)?\\s+)?(.+?)\\s+Test|Benchmarking\\s+([\\w-]+))",
        [HEADING] = "#\\s*(?:Size[\\s,;\"]+(?:Avg\\s+)?(?:Latency\\s*\\(us|Bandwidth\\s*\\(MB/s)"
                    "|bytes[\\s,;\"]+#repetitions)",
        /* A launcher's label is known even where the heading has none. */
        [LABEL] = "^\\s*(?:\\d+:\\s|\\[[\\d,]+\\](?:<stdout>:)?)",
    };
    static GRegex *compiled[N_PATTERNS];
    if (!compiled[pattern])
        compiled[pattern] = g_regex_new(texts[pattern], G_REGEX_CASELESS, 0, NULL);
    return compiled[pattern];
}

gboolean benchmark_output_detect(char *const *lines)
{
    for (; *lines; lines++)
        if (strchr(*lines, '#') && g_regex_match(regex_of(HEADING), *lines, 0, NULL))
            return TRUE;
    return FALSE;
}

typedef struct {
    char title[64]; /* in lower case; empty if there was none */
    Series series;
    int column;
    gboolean commas_separate; /* otherwise they are decimal marks */
} Section;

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

static Series series_of(const char *title, gboolean bandwidth)
{
    static const char *const pingpongs[] = {
        "",  "latency", "multi latency", "pingpong", "pingpongspecificsource", "pingponganysource",
        NULL};
    if (bandwidth)
        return !*title || strcmp(title, "bandwidth") == 0 ? SERIES_STREAM : UNUSED_SERIES;
    if (g_strv_contains(pingpongs, title))
        return SERIES_BETWEEN;
    return strcmp(title, "pingping") == 0 ? SERIES_EXCHANGE : UNUSED_SERIES;
}

static void read_heading(const char *line, Section *section)
{
    g_autofree char *heading = g_ascii_strdown(strchr(line, '#'), -1);
    gboolean from_imb = strstr(heading, "#repetitions") != NULL;
    section->commas_separate = strstr(heading, "size,") || strstr(heading, "bytes,");
    section->column = from_imb ? 2 : 1;
    section->series = series_of(section->title, strstr(heading, "bandwidth") != NULL);
    if (from_imb && !strstr(heading, "t[usec]"))
        section->series = UNUSED_SERIES;
}

/* FALSE if the line is not a row, or has no result. */
static gboolean read_row(Measurements *measurements, const Section *section, const char *line,
                         const char *place, Sample *sample)
{
    g_auto(GStrv) words = split_words(line, section->commas_separate);
    guint64 bytes;
    if (!words[0] || !g_ascii_string_to_unsigned(words[0], 10, 0, 1ULL << 53, &bytes, NULL))
        return FALSE;
    const char *text = (int)g_strv_length(words) > section->column ? words[section->column] : "";
    char *end;
    double value = g_ascii_strtod(text, &end);
    if (section->series == SERIES_STREAM && bytes == 0)
        return FALSE;
    if (*end || !(value > 1e-6 && value < 1e12)) {
        measurements_warn(measurements, "%s: left out, as '%.40s' is not a result", place, text);
        return FALSE;
    }
    sample->bytes = (double)bytes;
    sample->time = section->series == SERIES_STREAM ? sample->bytes / (value * 1e6) : value * 1e-6;
    return TRUE;
}

gboolean benchmark_output_read(Measurements *measurements, char **lines, const char *path,
                               const MeasurementOptions *options, GError **error)
{
    Section section = {.series = UNUSED_SERIES};
    g_autofree char *first_title = NULL;
    gboolean found = FALSE;
    line_prefix_remove(lines, regex_of(HEADING));
    for (int i = 0; lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *place = g_strdup_printf("%s:%d", path, i + 1);
        Sample sample;
        if (g_regex_match(regex_of(TITLE), lines[i], 0, &match)) {
            g_autofree char *title = g_match_info_fetch(match, 1);
            g_autofree char *lower = g_ascii_strdown(title, -1);
            g_strlcpy(section.title, lower, sizeof section.title);
            section.series = UNUSED_SERIES;
            first_title = first_title ? first_title : g_steal_pointer(&title);
        } else if (g_regex_match(regex_of(HEADING), lines[i], 0, NULL)) {
            read_heading(lines[i], &section);
        } else if (section.series != UNUSED_SERIES &&
                   read_row(measurements, &section, lines[i], place, &sample)) {
            PairKind kind = section.series == SERIES_BETWEEN  ? PAIR_PINGPONG
                            : section.series == SERIES_STREAM ? PAIR_STREAM
                                                              : PAIR_EXCHANGE;
            measurements_add_pair(
                measurements,
                (MeasuredPair){kind, options->within_node ? LEVEL_SOCKET : LEVEL_NETWORK, 1,
                               kind == PAIR_STREAM ? OSU_WINDOW : 1, sample.bytes, sample.time});
            found = TRUE;
        }
    }
    if (!found)
        return fail_input(error, "%s has no results of osu_latency, osu_bw or IMB PingPong%s%s",
                          path, first_title ? "; its first section is " : "",
                          first_title ? first_title : "");
    return TRUE;
}
