/* JSON as Open MPI's parser takes it, which is not as JSON-GLib does. It allows a comma before a
 * closing bracket, any byte in a string and any letter after a backslash; it knows no comments and
 * no single quotes. */
#include <errno.h>
#include <string.h>

#include "models/library/rules/rules_reader.h"
#include "models/support/files.h"

enum { MAX_NESTING = 1000 };

typedef struct {
    Rules *rules;
    const char *text, *at;
    int depth;
} Parser;

static JsonNode *parse_value(Parser *parser, gboolean last_key_wins);

static gpointer refuse(const Parser *parser, const char *expected)
{
    gboolean comment = *parser->at == '/' || *parser->at == '#';
    rules_report(parser->rules, FINDING_DROPPED, files_line_at(parser->text, parser->at),
                 "the file is not valid JSON: expected %s%s", expected,
                 comment ? "; comments are not allowed" : "");
    return NULL;
}

static void skip_blanks(Parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static gboolean take(Parser *parser, const char *word)
{
    skip_blanks(parser);
    gboolean found = strncmp(parser->at, word, strlen(word)) == 0;
    parser->at += found ? strlen(word) : 0;
    return found;
}

/* After the backslash. */
static gboolean parse_escape(Parser *parser, GString *string)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    char letter = *parser->at++;
    if (letter != 'u') {
        const char *known = strchr(letters, letter);
        g_string_append_c(string, known ? meanings[known - letters] : letter);
        return TRUE;
    }
    gunichar code = 0;
    for (int i = 0; i < 4; i++) {
        if (!g_ascii_isxdigit(*parser->at))
            return FALSE;
        code = 16 * code + g_ascii_xdigit_value(*parser->at++);
    }
    g_string_append_unichar(string, code);
    return TRUE;
}

/* After the opening quote. */
static char *parse_string(Parser *parser)
{
    g_autoptr(GString) string = g_string_new(NULL);
    while (*parser->at != '"') {
        if (!*parser->at)
            return refuse(parser, "a closing quote");
        char next = *parser->at++;
        if (next != '\\' || !*parser->at)
            g_string_append_c(string, next);
        else if (!parse_escape(parser, string))
            return refuse(parser, "four hexadecimal digits");
    }
    parser->at++;
    return g_utf8_make_valid(string->str, -1);
}

/* Only plain digits that fit make an integer: 1e3 and 4.0 do not. */
static JsonNode *parse_number(Parser *parser)
{
    const char *digits = parser->at + (*parser->at == '-');
    const char *after = digits + strspn(digits, "0123456789");
    if (after == digits)
        return refuse(parser, "a value");
    if (*digits == '0' && after > digits + 1)
        return refuse(parser, "a number without a leading zero");
    if (*after == '.' && !g_ascii_isdigit(after[1]))
        return refuse(parser, "a digit after the point");
    errno = 0;
    gint64 whole = g_ascii_strtoll(parser->at, NULL, 10);
    if (errno == 0 && *after != '.' && g_ascii_tolower(*after) != 'e') {
        parser->at = after;
        return json_node_init_int(json_node_alloc(), whole);
    }
    return json_node_init_double(json_node_alloc(),
                                 g_ascii_strtod(parser->at, (char **)&parser->at));
}

static JsonNode *parse_array(Parser *parser)
{
    g_autoptr(JsonArray) array = json_array_new();
    for (gboolean separated = TRUE; !take(parser, "]"); separated = take(parser, ",")) {
        JsonNode *element = separated ? parse_value(parser, FALSE) : refuse(parser, "',' or ']'");
        if (!element)
            return NULL;
        json_array_add_element(array, element);
    }
    return json_node_init_array(json_node_alloc(), array);
}

/* Open MPI looks keys up and finds the first of equals, but walks through the collectives. */
static JsonNode *parse_object(Parser *parser, gboolean last_key_wins)
{
    g_autoptr(JsonObject) object = json_object_new();
    for (gboolean separated = TRUE; !take(parser, "}"); separated = take(parser, ",")) {
        if (!separated || !take(parser, "\""))
            return refuse(parser, separated ? "a key in double quotes" : "',' or '}'");
        const char *start = parser->at;
        g_autofree char *key = parse_string(parser);
        if (!key || !take(parser, ":"))
            return key ? refuse(parser, "':'") : NULL;
        g_autoptr(JsonNode) value =
            parse_value(parser, parser->depth == 1 && g_str_equal(key, "collectives"));
        if (!value)
            return NULL;
        gboolean repeated = json_object_has_member(object, key);
        /* Other keys at the top are never read, so they may repeat as comments. */
        if (repeated && (parser->depth > 1 || g_str_equal(key, "collectives")))
            rules_report(parser->rules, FINDING_MISREAD, files_line_at(parser->text, start),
                         "\"%s\" is given twice, and only the %s counts", key,
                         last_key_wins ? "last" : "first");
        if (!repeated || last_key_wins)
            json_object_set_member(object, key, g_steal_pointer(&value));
    }
    return json_node_init_object(json_node_alloc(), object);
}

static JsonNode *parse_value(Parser *parser, gboolean last_key_wins)
{
    if (take(parser, "\"")) {
        g_autofree char *string = parse_string(parser);
        return string ? json_node_init_string(json_node_alloc(), string) : NULL;
    }
    if (take(parser, "null"))
        return json_node_init_null(json_node_alloc());
    gboolean truth = take(parser, "true");
    if (truth || take(parser, "false"))
        return json_node_init_boolean(json_node_alloc(), truth);
    gboolean is_object = take(parser, "{");
    if (!is_object && !take(parser, "["))
        return parse_number(parser);
    if (++parser->depth > MAX_NESTING)
        return refuse(parser, "less nesting");
    JsonNode *node = is_object ? parse_object(parser, last_key_wins) : parse_array(parser);
    parser->depth--;
    return node;
}

JsonNode *open_mpi_json_parse(Rules *rules, const char *text)
{
    Parser parser = {rules, text, text, 0};
    g_autoptr(JsonNode) root = parse_value(&parser, FALSE);
    skip_blanks(&parser);
    return root && *parser.at ? refuse(&parser, "nothing after its end") : g_steal_pointer(&root);
}
