/* Tables of measurements: sizes and times, collsim-bench's CSV, or timings of collectives. */
#include <string.h>

#include "models/calibration/possible_times.h"
#include "models/calibration/readers.h"
#include "models/support/delimited.h"
#include "models/support/error.h"
#include "models/support/json.h"
#include "models/support/lists.h"

#define MAX_BYTES (G_GINT64_CONSTANT(1) << 50)
#define LIBRARY_COLUMN "library|mpi_library"

static const double SHORT_BYTES = 1024, SLOW_FOR_SHORT = 500e-6;

static const char *const EXPECTED[] = {
    "bytes",        "size",    "message",   "msg",        "length",    "total_bytes",
    "time",         "latency", "median",    "avg",        "mean",      "usec",
    "microseconds", "rtt",     "bandwidth", "collective", "algorithm", "ranks",
    "count",        "level",   "pairs",     NULL};

/* A column's name is a quantity and then a unit, which may also stand in the row below. */
typedef struct {
    const char *quantity;
    struct {
        const char *pattern;
        double scale;
    } units[5];
} ColumnKind;

static const ColumnKind SIZE = {
    "(message|msg|total)?(size|length|len)?",
    {{"b|bytes?|", 1}, {"ki?b|kbytes", 1024}, {"mi?b|mbytes", 1024 * 1024}}};

static const ColumnKind TIME = {
    "(median|avg|average|mean|oneway|half)?(time|latency|lat|t|rtt|roundtrip(time)?)?",
    {{"us|usecs?|microseconds?|", 1e-6},
     {"ms|msecs?|milliseconds?", 1e-3},
     {"ns|nsecs?|nanoseconds?", 1e-9},
     {"s|secs?|seconds?", 1}}};

static const ColumnKind BANDWIDTH = {
    "bandwidth", {{"mb(its?|ytes?)?p?s(ec)?", 1e6}, {"gb(its?|ytes?)?p?s(ec)?", 1e9}}};

typedef struct {
    int index; /* -1 if the table has none */
    double scale;
} UnitColumn;

static UnitColumn find_column(const Delimited *table, const ColumnKind *kind)
{
    for (int index = 0; table->names[index]; index++) {
        const char *name = table->names[index], *unit = table->units[index];
        g_autofree char *whole = g_strconcat(name, unit, NULL);
        for (int i = 0; *name && kind->units[i].pattern; i++) {
            g_autofree char *pattern =
                g_strdup_printf("^%s(in)?(%s){1,2}$", kind->quantity, kind->units[i].pattern);
            if (g_regex_match_simple(pattern, whole, 0, 0))
                return (UnitColumn){index, kind->units[i].scale};
        }
    }
    return (UnitColumn){-1, 0};
}

/* collsim's own results also have mean_time_us and latency_us, and a user may reorder them. */
static UnitColumn find_time_column(const Delimited *table)
{
    int own = delimited_column(table, "time_us", NULL);
    return own >= 0 ? (UnitColumn){own, 1e-6} : find_column(table, &TIME);
}

typedef struct {
    const Delimited *table;
    UnitColumn size, value;
    gboolean value_is_bandwidth;
    const char *only_library; /* NULL unless the rows name exactly one */
} CurveColumns;

/* Only the letter's case tells Gb/s from GB/s. */
static gboolean scale_for_bits(const Delimited *table, UnitColumn *column, GError **error)
{
    const char *heading = table->headings[column->index];
    if (g_regex_match_simple("(?i:bit)|[MG]b(?!yte)", heading, 0, 0))
        column->scale /= 8;
    else if (!g_regex_match_simple("(?i:byte)|[MG]B", heading, 0, 0))
        return fail_input(error, "%s: is '%s' in bits or bytes? Write Gb/s or GB/s", table->path,
                          heading);
    return TRUE;
}

static gboolean find_layout(const Delimited *table, CurveColumns *layout, GError **error)
{
    *layout =
        (CurveColumns){table, find_column(table, &SIZE), find_time_column(table), FALSE, NULL};
    g_autofree char *all_names = g_strjoinv("", table->names);
    if (!*all_names && g_strv_length(table->names) == 2) {
        *layout = (CurveColumns){table, {0, 1}, {1, 1e-6}, FALSE, NULL};
        return TRUE;
    }
    if (layout->value.index < 0) {
        layout->value = find_column(table, &BANDWIDTH);
        layout->value_is_bandwidth = TRUE;
    }
    gboolean counted = delimited_column(table, "collective", NULL) >= 0 &&
                       delimited_column(table, "count", NULL) >= 0 && !layout->value_is_bandwidth;
    if ((layout->size.index < 0 && !counted) || layout->value.index < 0)
        return fail_input(error, "%s has no column of %s; name the columns bytes and time_us",
                          table->path, layout->value.index < 0 ? "times" : "sizes");
    if (layout->value_is_bandwidth)
        return scale_for_bits(table, &layout->value, error);
    const char *name = table->names[layout->value.index];
    if ((strstr(name, "rtt") || strstr(name, "roundtrip")) && !g_str_has_prefix(name, "half"))
        layout->value.scale /= 2;
    return TRUE;
}

/* Interned, in lower case; `otherwise` if there is no such column or the cell is empty. */
static const char *word_in(const Delimited *table, guint row, const char *names,
                           const char *otherwise)
{
    int column = delimited_column(table, names, NULL);
    if (column < 0 || !*delimited_text(table, row, column))
        return otherwise;
    g_autofree char *word = g_ascii_strdown(delimited_text(table, row, column), -1);
    return g_intern_string(word);
}

static gboolean read_sample(const CurveColumns *layout, guint row, Sample *sample, GError **error)
{
    gint64 bytes = 0;
    double value;
    if ((layout->size.index >= 0 &&
         !delimited_whole(layout->table, row, layout->size.index, 0,
                          MAX_BYTES / (gint64)layout->size.scale, &bytes, error)) ||
        !delimited_number(layout->table, row, layout->value.index, &value, error))
        return FALSE;
    value *= layout->value.scale;
    sample->bytes = (double)bytes * layout->size.scale;
    sample->time = layout->value_is_bandwidth ? sample->bytes / value : value;
    if (sample->time >= 0 && sample->time < 1e6)
        return TRUE;
    fail_input(error, "'%s' cannot have been measured",
               delimited_text(layout->table, row, layout->value.index));
    return delimited_locate(layout->table, row, error);
}

/* Takes over `impossibility`, which may be NULL. A simulated machine may be as fast as it likes. */
static gboolean check_possible(const CurveColumns *layout, guint row, char *impossibility,
                               GError **error)
{
    static const char *const simulators[] = {"smpi", "flow", "loggp", NULL};
    const Delimited *table = layout->table;
    g_autofree char *reason = impossibility;
    if (!reason || g_strv_contains(simulators, word_in(table, row, "engine", "")))
        return TRUE;
    int column = layout->value.index;
    const char *cell = delimited_text(table, row, column);
    if (!*table->names[column])
        fail_input(error,
                   "column %d: '%s' is read as microseconds, and %s; add a header that gives the "
                   "unit, such as bytes,time_s or bytes,time_ms",
                   column + 1, cell, reason);
    else
        fail_input(error,
                   "column %s: '%s' cannot have been measured, as %s; name the column by its "
                   "unit, such as %s, or remove the row",
                   table->headings[column], cell, reason,
                   layout->value_is_bandwidth ? "'bandwidth (MB/s)'" : "time_s or time_ms");
    return delimited_locate(table, row, error);
}

/* Leaves `value` as it is if there is no such column, or the cell is empty. */
static gboolean read_optional(const Delimited *table, guint row, const char *name, int min,
                              int *value, GError **error)
{
    gint64 whole = *value;
    if (word_in(table, row, name, NULL) &&
        !delimited_whole(table, row, delimited_column(table, name, NULL), min, G_MAXINT, &whole,
                         error))
        return FALSE;
    *value = (int)whole;
    return TRUE;
}

/* `run` keeps ppn and placement in the JSON object of its column "settings". */
static gboolean read_settings(const Delimited *table, guint row, MeasuredCall *call, GError **error)
{
    int column = delimited_column(table, "settings", NULL);
    const char *text = column < 0 ? "" : delimited_text(table, row, column);
    if (*text != '{')
        return TRUE;
    g_autoptr(JsonNode) node = json_parse_text(text, "column settings", error);
    JsonObject *settings = node ? json_node_get_object(node) : NULL;
    gint64 ppn = 0;
    if (!settings || (json_object_has_member(settings, "ppn") &&
                      !json_need_int(settings, "ppn", 1, G_MAXINT, &ppn, error)))
        return delimited_locate(table, row, error);
    call->ranks_per_node = (int)ppn;
    call->placement = g_intern_string(json_need_string(settings, "placement", NULL));
    return TRUE;
}

/* -1 if the word is neither true nor false. Spreadsheets translate the two. */
static int truth_of(const char *word)
{
    static const char *const yes[] = {"true", "yes", "y", "1", "wahr", "vrai", "verdadero", NULL};
    static const char *const no[] = {"false", "no", "n", "0", "falsch", "faux", "falso", "-", NULL};
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return g_strv_contains(yes, lower) ? TRUE : (!*word || g_strv_contains(no, lower) ? FALSE : -1);
}

/* The ranks, how they lay on the nodes, and whether the call was in place. */
static gboolean read_job(const Delimited *table, guint row, MeasuredCall *call, GError **error)
{
    int nodes = 0;
    if (!read_settings(table, row, call, error) ||
        !read_optional(table, row, "ranks", 1, &call->ranks, error) ||
        !read_optional(table, row, "ppn|ranks_per_node|tasks_per_node|ntasks_per_node", 1,
                       &call->ranks_per_node, error))
        return FALSE;
    /* A column of nodes may also hold their names. */
    if (!call->ranks_per_node && read_optional(table, row, "nodes", 1, &nodes, NULL) && nodes > 0)
        call->ranks_per_node = (call->ranks - 1) / nodes + 1;
    call->placement = word_in(table, row, "placement", call->placement);
    const char *in_place = word_in(table, row, "in_place", "");
    call->in_place = truth_of(in_place);
    if (call->in_place >= 0)
        return TRUE;
    fail_input(error, "in_place must be true or false, not '%s'", in_place);
    return delimited_locate(table, row, error);
}

/* ppn, placement and in_place can be asked about even where no column has that name. */
static gboolean has_value(const Delimited *table, guint row, const char *name, const char *value,
                          gboolean *equal, GError **error)
{
    MeasuredCall job = {0};
    if (g_regex_match_simple("^(ppn|placement|in.?place)!?$", name, G_REGEX_CASELESS, 0)) {
        if (!read_job(table, row, &job, error))
            return FALSE;
        g_autofree char *ppn = g_strdup_printf("%d", MAX(job.ranks_per_node, 1));
        if (g_ascii_strncasecmp(name, "in", 2) == 0)
            *equal = truth_of(value) == job.in_place;
        else if (g_ascii_strncasecmp(name, "ppn", 3) == 0)
            *equal = g_str_equal(value, ppn);
        else
            *equal = g_ascii_strcasecmp(value, job.placement ? job.placement : "block") == 0;
        return TRUE;
    }
    int column = delimited_column(table, name, error);
    *equal = column >= 0 && g_ascii_strcasecmp(delimited_text(table, row, column), value) == 0;
    return column >= 0;
}

static gboolean is_selected(const Delimited *table, guint row, GStrv selections, gboolean *selected,
                            GError **error)
{
    const char *status = word_in(table, row, "status", "ok");
    *selected = g_str_equal(status, "ok");
    if (!*selected && !g_regex_match_simple("^(failed|not.applicable)$", status, 0, 0)) {
        fail_input(error, "the status '%s' is not ok, not-applicable or failed", status);
        return delimited_locate(table, row, error);
    }
    for (; selections && *selections; selections++) {
        g_auto(GStrv) sides = g_strsplit(*selections, "=", 2);
        gboolean equal;
        if (g_strv_length(sides) != 2)
            return fail_input(error, "'%s' is not COLUMN=VALUE or COLUMN!=VALUE", *selections);
        if (!has_value(table, row, sides[0], sides[1], &equal, error))
            return FALSE;
        *selected &= equal != g_str_has_suffix(sides[0], "!");
    }
    return TRUE;
}

/* Leaves `index` as it is if there is no such column, or the cell is empty. */
static gboolean read_choice(const Delimited *table, guint row, const char *column,
                            const char *const *names, int *index, GError **error)
{
    const char *word = word_in(table, row, column, NULL);
    *index = word ? list_find(names, word) : *index;
    if (*index >= 0)
        return TRUE;
    g_autofree char *known = g_strjoinv(", ", (char **)names);
    fail_input(error, "the %s '%s' is not one of %s", column, word, known);
    return delimited_locate(table, row, error);
}

static const char *read_conditions(const Delimited *table, guint row, const MeasuredCall *call)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char **name = (const char *[]){"system", "platform", "model", NULL}; *name; name++)
        if (word_in(table, row, *name, NULL))
            g_string_append_printf(text, "%s=%s ", *name, word_in(table, row, *name, NULL));
    if (call->method != METHOD_NONE)
        g_string_append_printf(text, "method=%s ", timing_method_names[call->method]);
    g_string_append_printf(text, "root=%d in_place=%s", call->root,
                           call->in_place ? "true" : "false");
    return g_intern_string(text->str);
}

static const char *find_only_library(const Delimited *table)
{
    const char *only = NULL;
    for (guint row = 0; row < table->rows->len; row++) {
        const char *library = word_in(table, row, LIBRARY_COLUMN, only);
        if (only && library != only)
            return NULL;
        only = library;
    }
    return only;
}

/* collsim-bench names the library only where it forced an algorithm, but the same one ran the
 * defaults. Where the table names none, FILE:library= says whose they are. */
static void read_library(const CurveColumns *layout, guint row, const RunFacts *facts,
                         MeasuredCall *call)
{
    call->library = word_in(layout->table, row, LIBRARY_COLUMN, NULL);
    if (call->library || g_strcmp0(call->algorithm, "default") != 0)
        return;
    if (g_str_equal(call->engine, "native"))
        call->library = layout->only_library;
    if (!call->library && facts->algorithm && g_str_has_prefix(facts->algorithm, "default:"))
        call->algorithm = facts->algorithm;
}

static gboolean add_call(Measurements *measurements, const CurveColumns *layout, guint row,
                         Sample sample, const RunFacts *facts, GError **error)
{
    const Delimited *table = layout->table;
    gboolean sized = layout->size.index >= 0;
    if (!g_str_equal(word_in(table, row, "blocks", "equal"), "equal")) {
        measurements_warn_once(measurements, "%s: rows whose blocks are not equal are left out",
                               table->path);
        return TRUE;
    }
    int count = -1, method = METHOD_NONE;
    MeasuredCall call = {
        .path = g_intern_string(table->path),
        .line = ((DelimitedRow *)table->rows->pdata[row])->line,
        .collective = word_in(table, row, "collective", facts->collective ? facts->collective : ""),
        .algorithm = word_in(table, row, "algorithm", facts->algorithm),
        .placement = facts->placement,
        .ranks = facts->ranks,
        .type = word_in(table, row, "type", NULL),
        .system = word_in(table, row, "system", ""),
        .run = word_in(table, row, "run", ""),
        .engine = word_in(table, row, "engine", ""),
        .bytes = sized ? (gint64)sample.bytes : -1,
        .whole_vector = sized && g_str_has_prefix(table->names[layout->size.index], "total"),
        .seconds = sample.time,
    };
    if (!read_job(table, row, &call, error) ||
        !read_optional(table, row, "root", 0, &call.root, error) ||
        !read_optional(table, row, "count", 0, &count, error) ||
        !read_choice(table, row, "method", timing_method_names, &method, error))
        return FALSE;
    read_library(layout, row, facts, &call);
    call.method = method;
    call.count = count;
    if (!call.ranks_per_node)
        call.ranks_per_node = run_facts_ppn(facts, call.ranks);
    call.conditions = read_conditions(table, row, &call);
    if (!*call.collective || !call.algorithm || call.ranks == 0 || (!sized && count < 0)) {
        fail_input(error, "the time of a collective needs its name, algorithm, ranks and size");
        return delimited_locate(table, row, error);
    }
    if (!check_possible(layout, row, call_impossibility(&call), error))
        return FALSE;
    g_array_append_val(measurements->calls, call);
    return TRUE;
}

static gboolean add_pair(Measurements *measurements, const CurveColumns *layout, guint row,
                         int kind, Sample sample, const RunFacts *facts, GError **error)
{
    const Delimited *table = layout->table;
    gboolean within = g_str_has_prefix(word_in(table, row, "algorithm", ""), "within");
    int level = within ? LEVEL_SOCKET : (int)measurements_level(facts);
    if (!facts->level && delimited_column(table, "level", NULL) >= 0 &&
        !word_in(table, row, "level", NULL)) {
        fail_input(error, "the level is empty; write socket, node or network");
        return delimited_locate(table, row, error);
    }
    if (!read_choice(table, row, "kind", pair_kind_names, &kind, error) ||
        !read_choice(table, row, "level", pair_level_names, &level, error))
        return FALSE;
    MeasuredPair pair = {kind, level, MAX(facts->pairs, 1), 1, sample.bytes, sample.time};
    if (kind == PAIR_STREAM)
        pair.window = facts->window ? facts->window : OSU_WINDOW;
    if (!read_optional(table, row, "pairs", 1, &pair.pairs, error) ||
        !read_optional(table, row, "window", 1, &pair.window, error))
        return FALSE;
    /* As in the benchmarks, a bandwidth adds up the pairs and the directions. */
    if (layout->value_is_bandwidth)
        pair.seconds *= pair.pairs * (kind == PAIR_EXCHANGE ? 2.0 : 1.0);
    if (!check_possible(layout, row, pair_impossibility(&pair), error))
        return FALSE;
    if (sample.time >= MEASUREMENTS_LEAST_TIME)
        measurements_add_pair(measurements, pair);
    else
        measurements_warn_no_time(measurements, table->path,
                                  ((DelimitedRow *)table->rows->pdata[row])->line);
    return TRUE;
}

static gboolean add_memory(Measurements *measurements, const CurveColumns *layout, guint row,
                           MemoryKind kind, Sample sample, GError **error)
{
    int cores = 1;
    if (!read_optional(layout->table, row, "cores", 1, &cores, error) ||
        !check_possible(layout, row, memory_impossibility(sample.bytes, sample.time), error))
        return FALSE;
    if (sample.time >= MEASUREMENTS_LEAST_TIME && sample.bytes > 0)
        measurements_add_memory(measurements, (MeasuredMemory){kind, cores, sample.bytes,
                                                               cores * sample.bytes / sample.time});
    return TRUE;
}

static gboolean add_row(Measurements *measurements, const CurveColumns *layout, guint row,
                        const MeasurementOptions *options, GError **error)
{
    const Delimited *table = layout->table;
    const RunFacts *facts = &options->facts;
    const char *name = layout->value_is_bandwidth ? "stream" : "pingpong";
    name = facts->collective ? facts->collective : name;
    if (delimited_column(table, "collective", NULL) >= 0)
        name = word_in(table, row, "collective", "");
    int pair = list_find(pair_kind_names, name);
    int memory = list_find((const char *[]){"copy", "reduce_local", NULL}, name);
    Sample sample;
    if (!read_sample(layout, row, &sample, error))
        return FALSE;
    if (pair < 0 && memory < 0)
        return add_call(measurements, layout, row, sample, facts, error);
    if (layout->size.index < 0)
        return fail_input(error, "%s has no column of sizes; name it bytes", table->path);
    return pair >= 0 ? add_pair(measurements, layout, row, pair, sample, facts, error)
                     : add_memory(measurements, layout, row, memory, sample, error);
}

/* Nanoseconds taken for microseconds give a slow machine, which is possible but rare. */
static void warn_of_nanoseconds(Measurements *measurements, const CurveColumns *layout)
{
    const Delimited *table = layout->table;
    const char *name = table->names[layout->value.index];
    if (layout->value.scale > 1e-6 || *table->units[layout->value.index] ||
        g_regex_match_simple("[un]s|micro|nano", name, 0, 0))
        return;
    double least = G_MAXDOUBLE;
    gboolean has_short = FALSE;
    for (guint row = 0; row < table->rows->len; row++) {
        Sample sample;
        if (!read_sample(layout, row, &sample, NULL) || sample.time == 0)
            continue;
        least = MIN(least, sample.time);
        has_short |= layout->size.index >= 0 && sample.bytes <= SHORT_BYTES;
    }
    if (has_short && least >= SLOW_FOR_SHORT)
        measurements_warn(measurements,
                          "%s: the times have no unit and are read as microseconds, so even the "
                          "shortest message takes %.3g ms; name their column time_ns or time_us",
                          table->path, least * 1e3);
}

gboolean measured_table_read(Measurements *measurements, const char *text, const char *path,
                             const MeasurementOptions *options, GError **error)
{
    g_autoptr(Delimited) table = delimited_parse(text, path, EXPECTED, error);
    CurveColumns layout;
    if (!table || !find_layout(table, &layout, error))
        return FALSE;
    if (delimited_column(table, "algorithm", NULL) >= 0 && !options->facts.collective &&
        delimited_column(table, "collective", error) < 0)
        return FALSE;
    layout.only_library = find_only_library(table);
    gboolean any = FALSE, selected;
    for (guint row = 0; row < table->rows->len; row++) {
        if (!is_selected(table, row, options->selections, &selected, error) ||
            (selected && !add_row(measurements, &layout, row, options, error)))
            return FALSE;
        any |= selected;
    }
    warn_of_nanoseconds(measurements, &layout);
    /* Another file may hold what was selected. */
    if (!any && options->selections) {
        measurements_warn(measurements, "%s: no measurement is selected and has the status ok",
                          path);
        return TRUE;
    }
    return any || fail_input(error, "%s: no measurement has the status ok", path);
}
