#include "sim/cli/common/output.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/json.h"
#include "models/support/json_members.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/support/names.h"

static const char *const format_names[] = {"table", "csv", "json", NULL};

static OutputFormat chosen_format;
static gboolean format_stated;
static char *results_path;

/* While the results are gathered in memory, stdout is a stream that writes to `gathered`. */
static FILE *real_stdout;
static char *gathered;
static size_t gathered_bytes;

static gboolean choose_format(G_GNUC_UNUSED const char *option, const char *value,
                              G_GNUC_UNUSED gpointer data, GError **error)
{
    int found = names_find("format", value, format_names, error);
    chosen_format = MAX(found, 0);
    format_stated = TRUE;
    return found >= 0;
}

void output_add_entries(GOptionContext *context, OutputFormat preset)
{
    static const GOptionEntry format[] = {{"format", 0, 0, G_OPTION_ARG_CALLBACK, choose_format,
                                           "table (the default), csv or json", "FORMAT"},
                                          G_OPTION_ENTRY_NULL};
    static const GOptionEntry file[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &results_path,
         "Write the results here; .csv, .json or .txt implies the format", "FILE"},
        G_OPTION_ENTRY_NULL};
    chosen_format = preset;
    g_option_context_add_main_entries(context, format, NULL);
    g_autofree char *help = g_option_context_get_help(context, FALSE, NULL);
    if (!strstr(help, " --output="))
        g_option_context_add_main_entries(context, file, NULL);
}

static gboolean open_after_parsing(G_GNUC_UNUSED GOptionContext *context,
                                   G_GNUC_UNUSED GOptionGroup *group, G_GNUC_UNUSED gpointer data,
                                   GError **error)
{
    return output_open(NULL, error);
}

void output_add_option(GOptionContext *context)
{
    output_add_entries(context, FORMAT_TABLE);
    g_option_group_set_parse_hooks(g_option_context_get_main_group(context), NULL,
                                   open_after_parsing);
}

static void infer_format(const char *path)
{
    static const char *const endings[] = {
        [FORMAT_TABLE] = ".txt", [FORMAT_CSV] = ".csv", [FORMAT_JSON] = ".json"};
    const char *dot = strrchr(path, '.');
    for (OutputFormat format = 0; dot && format < G_N_ELEMENTS(endings); format++)
        if (g_ascii_strcasecmp(dot, endings[format]) == 0)
            chosen_format = format;
}

gboolean output_open(const char *path, GError **error)
{
    if (path)
        results_path = g_strdup(path);
    if (!results_path || g_str_equal(results_path, "-"))
        return TRUE;
    if (!command_check_output(results_path, error))
        return FALSE;
    if (!format_stated)
        infer_format(results_path);
    FILE *memory = open_memstream(&gathered, &gathered_bytes);
    if (!memory)
        return fail_input(error, "cannot write %s: %s", results_path, g_strerror(errno));
    real_stdout = stdout;
    stdout = memory;
    return TRUE;
}

gboolean output_close(gboolean succeeded, GError **error)
{
    if (!real_stdout)
        return TRUE;
    gboolean complete = !ferror(stdout);
    complete &= fclose(stdout) == 0;
    stdout = g_steal_pointer(&real_stdout);
    g_autofree char *results = g_steal_pointer(&gathered);
    if (!complete)
        return fail_input(error, "cannot write %s: the results do not fit in memory", results_path);
    return (!succeeded && gathered_bytes == 0) ||
           files_write(results_path, results, (gssize)gathered_bytes, error);
}

OutputFormat output_format(void)
{
    return chosen_format;
}

/* Four significant digits, and never an exponent for a large number. */
static char *readable_number(double number)
{
    int magnitude = number == 0 ? 3 : (int)floor(log10(fabs(number)));
    return magnitude < -4 ? g_strdup_printf("%.3e", number)
                          : g_strdup_printf("%.*f", MAX(3 - magnitude, 0), number);
}

static char *cell_text(JsonNode *node, OutputFormat format)
{
    if (!node || JSON_NODE_HOLDS_NULL(node))
        return g_strdup(format == FORMAT_TABLE ? "-" : "");
    if (json_node_get_value_type(node) == G_TYPE_DOUBLE && format == FORMAT_TABLE)
        return readable_number(json_node_get_double(node));
    return json_member_text(node);
}

static gboolean holds_number(JsonNode *node)
{
    GType type = node ? json_node_get_value_type(node) : G_TYPE_INVALID;
    return type == G_TYPE_DOUBLE || type == G_TYPE_INT64;
}

typedef struct {
    const char *key;
    glong width;
    gboolean numeric, used;
} Column;

static JsonNode *cell(JsonArray *rows, guint row, const char *key)
{
    return json_object_get_member(json_array_get_object_element(rows, row), key);
}

static Column measure(JsonArray *rows, const char *key)
{
    Column column = {key, g_utf8_strlen(key, -1), FALSE, FALSE};
    for (guint row = 0; row < json_array_get_length(rows); row++) {
        JsonNode *node = cell(rows, row, key);
        g_autofree char *text = cell_text(node, FORMAT_TABLE);
        column.width = MAX(column.width, g_utf8_strlen(text, -1));
        column.numeric |= holds_number(node);
        column.used |= node && !JSON_NODE_HOLDS_NULL(node);
    }
    return column;
}

static void print_table(JsonArray *rows, const char *const *keys)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    for (; *keys; keys++) {
        Column column = measure(rows, *keys);
        if (column.used)
            g_array_append_val(columns, column);
    }
    for (gint64 row = -1; columns->len > 0 && row < json_array_get_length(rows); row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (guint i = 0; i < columns->len; i++) {
            const Column *column = &g_array_index(columns, Column, i);
            JsonNode *node = row < 0 ? NULL : cell(rows, row, column->key);
            g_autofree char *text = row < 0 ? g_strdup(column->key) : cell_text(node, FORMAT_TABLE);
            int padding = (int)(column->width - g_utf8_strlen(text, -1));
            if (row >= 0 && !node && !column->numeric)
                text[0] = ' ';
            g_string_append_printf(line, "%*s%s%*s  ", column->numeric ? padding : 0, "", text,
                                   column->numeric ? 0 : padding, "");
        }
        puts(g_strchomp(line->str));
    }
}

static void add_csv_field(GString *csv, const char *text, gboolean numeric, gboolean first)
{
    g_autoptr(GString) field = g_string_new(text);
    /* A spreadsheet would run text that starts like a formula. */
    if (!numeric && *text && strchr("=+-@\t\r", *text))
        g_string_prepend_c(field, '\'');
    const char *quote = strpbrk(text, ",;\"\r\n") ? "\"" : "";
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(csv, "%s%s%s%s", first ? "" : ",", quote, field->str, quote);
}

static void collect_key(G_GNUC_UNUSED JsonObject *row, const char *key,
                        G_GNUC_UNUSED JsonNode *node, gpointer keys)
{
    list_add_once(keys, g_intern_string(key));
}

static const char *const *last_keys;

void output_put_last(const char *const *keys)
{
    last_keys = keys;
}

static void move_last_keys(GPtrArray *keys)
{
    guint at;
    for (const char *const *key = last_keys; key && *key; key++)
        if (g_ptr_array_find_with_equal_func(keys, *key, g_str_equal, &at))
            g_ptr_array_add(keys, g_ptr_array_steal_index(keys, at));
}

/* Without a `row`, the header. */
static void add_csv_line(GString *csv, const GPtrArray *keys, JsonObject *row)
{
    for (guint i = 0; i < keys->len; i++) {
        JsonNode *node = row ? json_object_get_member(row, keys->pdata[i]) : NULL;
        g_autofree char *text = row ? cell_text(node, FORMAT_CSV) : g_strdup(keys->pdata[i]);
        add_csv_field(csv, text, holds_number(node), i == 0);
    }
    if (keys->len > 0)
        g_string_append_c(csv, '\n');
}

char *output_csv(JsonArray *rows)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (guint row = 0; row < json_array_get_length(rows); row++)
        json_object_foreach_member(json_array_get_object_element(rows, row), collect_key, keys);
    move_last_keys(keys);
    GString *csv = g_string_new(NULL);
    add_csv_line(csv, keys, NULL);
    for (guint row = 0; row < json_array_get_length(rows); row++)
        add_csv_line(csv, keys, json_array_get_object_element(rows, row));
    return g_string_free(csv, FALSE);
}

gboolean output_rows(JsonArray *rows, const char *const *columns, GError **error)
{
    if (chosen_format == FORMAT_JSON) {
        g_autoptr(JsonNode) node = json_node_init_array(json_node_alloc(), rows);
        g_autofree char *text = json_node_to_text(node, 1);
        puts(text);
    } else if (chosen_format == FORMAT_CSV) {
        g_autofree char *text = output_csv(rows);
        fputs(text, stdout);
    } else {
        print_table(rows, columns);
    }
    return fflush(stdout) == 0 ||
           fail_input(error, "cannot write the output: %s", g_strerror(errno));
}

static GPtrArray *stream_keys;
static JsonArray *streamed;

static void stream_csv_line(JsonObject *row)
{
    g_autoptr(GString) line = g_string_new(NULL);
    add_csv_line(line, stream_keys, row);
    fputs(line->str, stdout);
}

void output_stream_expect(JsonObject *row)
{
    stream_keys = stream_keys ? stream_keys : g_ptr_array_new();
    json_object_foreach_member(row, collect_key, stream_keys);
    json_object_unref(row);
}

gboolean output_stream_open(GError **error)
{
    if (results_path && !g_str_equal(results_path, "-")) {
        if (!command_check_output(results_path, error))
            return FALSE;
        if (!format_stated)
            infer_format(results_path);
        if (!freopen(results_path, "w", stdout))
            return fail_input(error, "cannot write %s: %s", results_path, g_strerror(errno));
    }
    streamed = json_array_new();
    move_last_keys(stream_keys);
    if (chosen_format == FORMAT_CSV)
        stream_csv_line(NULL);
    else if (chosen_format == FORMAT_JSON)
        putchar('[');
    return fflush(stdout) == 0 ||
           fail_input(error, "cannot write the output: %s", g_strerror(errno));
}

void output_stream_row(JsonObject *row)
{
    if (chosen_format == FORMAT_CSV) {
        stream_csv_line(row);
    } else if (chosen_format == FORMAT_JSON) {
        g_autofree char *text = json_object_to_text(row, FALSE);
        printf("%s\n  %s", json_array_get_length(streamed) ? "," : "", g_strchomp(text));
    }
    json_array_add_object_element(streamed, row);
    fflush(stdout);
}

gboolean output_stream_close(const char *const *columns, GError **error)
{
    g_autoptr(JsonArray) rows = g_steal_pointer(&streamed);
    g_clear_pointer(&stream_keys, g_ptr_array_unref);
    if (chosen_format == FORMAT_JSON)
        puts("\n]");
    else if (chosen_format == FORMAT_TABLE)
        print_table(rows, columns);
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail_input(error, "cannot write all of the output");
}
