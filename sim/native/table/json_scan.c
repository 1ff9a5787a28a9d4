#include "sim/native/table/json_scan.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 200, LONGEST_NAME = 512 };

static const char digits[] = "0123456789";

static const char *past_blanks(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

/* Each of the skip functions moves `at` past what it names, or up to a fault in it. */
static bool skip_word(const char **at, const char *word)
{
    bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static bool skip_digits(const char **at)
{
    size_t length = strspn(*at, digits);
    *at += length;
    return length > 0;
}

static bool skip_number(const char **at)
{
    skip_word(at, "-");
    if (!skip_digits(at) || (skip_word(at, ".") && !skip_digits(at)))
        return false;
    if (!skip_word(at, "e") && !skip_word(at, "E"))
        return true;
    if (!skip_word(at, "+"))
        skip_word(at, "-");
    return skip_digits(at);
}

static bool skip_string(const char **at)
{
    if (!skip_word(at, "\""))
        return false;
    for (; **at && **at != '"' && **at != '\n'; ++*at)
        *at += **at == '\\' && (*at)[1];
    return skip_word(at, "\"");
}

static bool skip_key(const char **at)
{
    if (!skip_string(at))
        return false;
    *at = past_blanks(*at);
    if (!skip_word(at, ":"))
        return false;
    *at = past_blanks(*at);
    return true;
}

static bool skip_value(const char **at, int depth)
{
    bool is_object = **at == '{';
    if (**at == '"')
        return skip_string(at);
    if (!is_object && **at != '[')
        return skip_word(at, "true") || skip_word(at, "false") || skip_word(at, "null") ||
               skip_number(at);
    const char *end = is_object ? "}" : "]";
    *at = past_blanks(*at + 1);
    if (skip_word(at, end))
        return true;
    do {
        *at = past_blanks(*at);
        if (depth == MAX_NESTING || (is_object && !skip_key(at)) || !skip_value(at, depth + 1))
            return false;
        *at = past_blanks(*at);
    } while (skip_word(at, ","));
    return skip_word(at, end);
}

const char *json_scan_document(const char *text, const char **fault)
{
    skip_word(&text, "\xEF\xBB\xBF");
    const char *value = *fault = past_blanks(text);
    if (!skip_value(fault, 0))
        return NULL;
    *fault = past_blanks(*fault);
    return **fault ? NULL : value;
}

const char *json_scan_first(const char *array)
{
    const char *first = array && *array == '[' ? past_blanks(array + 1) : NULL;
    return first && *first != ']' ? first : NULL;
}

const char *json_scan_next(const char *element)
{
    skip_value(&element, 0);
    element = past_blanks(element);
    return *element == ',' ? past_blanks(element + 1) : NULL;
}

/* Of two members with one key, the later counts, as it does in the commands. */
const char *json_scan_member(const char *object, const char *key)
{
    const char *found = NULL;
    const char *at = object && *object == '{' ? past_blanks(object + 1) : NULL;
    for (; at && *at == '"'; at = json_scan_next(at)) {
        bool wanted = json_scan_is(at, key);
        skip_key(&at);
        found = wanted ? at : found;
    }
    return found && *found != 'n' ? found : NULL;
}

/* The character that the escape at `at` stands for, or 0. Moves `at` to its last character. */
static int unescape(const char **at)
{
    static const char written[] = "\"\\/bfnrt", meant[] = "\"\\/\b\f\n\r\t";
    const char *simple = strchr(written, *++*at);
    if (simple)
        return meant[simple - written];
    if (**at != 'u' || strspn(*at + 1, "0123456789abcdefABCDEF") < 4)
        return 0;
    char code[5] = "";
    memcpy(code, *at + 1, 4);
    *at += 4;
    return (int)strtol(code, NULL, 16);
}

bool json_scan_string(const char *value, char *text, size_t size)
{
    if (!value || *value != '"')
        return false;
    size_t length = 0;
    for (const char *at = value + 1; *at != '"'; at++) {
        int character = *at == '\\' ? unescape(&at) : *at;
        if (character <= 0 || character > '~' || length + 1 == size)
            return false;
        text[length++] = (char)character;
    }
    text[length] = '\0';
    return true;
}

bool json_scan_is(const char *value, const char *text)
{
    char found[LONGEST_NAME];
    return json_scan_string(value, found, sizeof(found)) && strcmp(found, text) == 0;
}

/* Not strtod(), which follows the program's locale. */
bool json_scan_whole(const char *value, int64_t *number)
{
    enum { WIDEST_EXPONENT = 1000 };
    size_t length = value ? strspn(value, digits) : 0;
    if (length == 0)
        return false;
    const char *end = value + strspn(value, ".0123456789");
    long exponent = *end == 'e' || *end == 'E' ? strtol(end + 1, NULL, 10) : 0;
    if (exponent < -WIDEST_EXPONENT || exponent > WIDEST_EXPONENT)
        return false;
    *number = 0;
    for (int64_t places = (int64_t)length + exponent; places > 0 || value < end; places--) {
        value += value < end && *value == '.';
        int digit = value < end ? *value++ - '0' : 0;
        if (places > 0 ? *number > (INT64_MAX - digit) / 10 : digit != 0)
            return false;
        *number = places > 0 ? *number * 10 + digit : *number;
    }
    return true;
}
