#include "models/support/units.h"

#include <math.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/lists.h"

/* What follows the number, without blanks around it. */
static char *split_number(const char *text, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    if (end == text || !isfinite(*number) || *number < 0 || strpbrk(text, "xX"))
        return NULL;
    return g_strstrip(g_strdup(end));
}

gboolean units_parse_size(const char *text, gint64 *value, GError **error)
{
    static const char prefixes[] = "kmg";
    double number;
    g_autofree char *unit = split_number(text, &number);
    const char *rest = unit;
    const char *prefix = unit && *unit ? strchr(prefixes, g_ascii_tolower(*unit)) : NULL;
    if (prefix) {
        number = ldexp(number, 10 * (int)(prefix - prefixes + 1));
        rest += g_ascii_strcasecmp(rest + 1, "ib") == 0 ? 2 : 1;
    }
    if (!rest || (*rest && g_ascii_strcasecmp(rest, "b") != 0) || number != floor(number))
        return fail_input(error, "'%s' is not a whole number such as 12, 4K or 16MiB", text);
    if (number >= 0x1p53)
        return fail_input(error, "'%s' is too large", text);
    *value = (gint64)number;
    return TRUE;
}

char *units_format_size(gint64 value)
{
    static const char *const suffixes[] = {"", "K", "M", "G"};
    guint power = 0;
    for (; value != 0 && value % 1024 == 0 && power + 1 < G_N_ELEMENTS(suffixes); power++)
        value /= 1024;
    return g_strdup_printf("%" G_GINT64_FORMAT "%s", value, suffixes[power]);
}

/* "2..8", "2-8" and "2:8" all give 2 and 8. */
static GStrv split_range(const char *item)
{
    const char *mark = *item ? strpbrk(item + 1, "-:") : NULL;
    char separator[] = {mark ? *mark : '\0', '\0'};
    return g_strsplit(item, mark && *item != '-' && !strstr(item, "..") ? separator : "..", 2);
}

static gboolean parse_range(const char *item, gint64 min, gint64 max, gint64 ends[2],
                            GError **error)
{
    g_auto(GStrv) parts = split_range(item);
    if (!parts[0])
        return fail_input(error, "the list has an empty entry");
    if (parts[1] && parts[1][0] == '.')
        return fail_input(error, "'%s': write a range with two dots, as in 2..16", item);
    for (int end = 0; end < 2; end++) {
        const char *part = parts[end] ? parts[end] : parts[0];
        if (!units_parse_size(part, &ends[end], error))
            return FALSE;
        if (ends[end] < min || ends[end] > max)
            return fail_input(error,
                              "%s is outside the limits, %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                              part, min, max);
    }
    if (ends[0] > ends[1])
        return fail_input(error, "the range %s runs backwards", item);
    return TRUE;
}

static gint64 step_from(gint64 value, gint64 last, ListSteps steps)
{
    if (steps == LIST_DOUBLING)
        return MAX(2 * value, 1);
    return steps == LIST_ENDS && value < last ? last : value + 1;
}

GArray *units_parse_list(const char *text, ListSteps steps, gint64 min, gint64 max, GError **error)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) items = list_split(text);
    gint64 visited = 0;
    for (char **item = items; *item; item++) {
        gint64 ends[2] = {0};
        if (!parse_range(*item, min, max, ends, error))
            return NULL;
        visited += steps == LIST_EVERY ? ends[1] - ends[0] + 1 : 1;
        if (visited > UNITS_MAX_LIST_LENGTH) {
            fail_input(error, "the list is longer than the limit of %d values",
                       UNITS_MAX_LIST_LENGTH);
            return NULL;
        }
        for (gint64 value = ends[0]; value <= ends[1]; value = step_from(value, ends[1], steps))
            if (g_hash_table_add(seen, GSIZE_TO_POINTER(value)))
                g_array_append_val(values, value);
    }
    if (values->len == 0) {
        fail_input(error, "the list is empty");
        return NULL;
    }
    return g_steal_pointer(&values);
}

char *units_unreached_ends(const char *text, const GArray *values)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    g_auto(GStrv) items = list_split(text);
    for (char **item = items; *item; item++) {
        gint64 ends[2] = {0};
        gboolean reached = !parse_range(*item, 0, G_MAXINT64, ends, NULL) || ends[0] == ends[1];
        for (guint i = 0; !reached && i < values->len; i++)
            reached = g_array_index(values, gint64, i) == ends[1];
        if (reached)
            continue;
        while (step_from(ends[0], ends[1], LIST_DOUBLING) <= ends[1])
            ends[0] = step_from(ends[0], ends[1], LIST_DOUBLING);
        g_autofree char *last = units_format_size(ends[0]), *end = units_format_size(ends[1]);
        g_string_append_printf(missing, "%s%s stops at %s and does not reach %s",
                               missing->len ? "; " : "", *item, last, end);
    }
    return missing->len ? g_strdup(missing->str) : NULL;
}

gboolean units_parse_time(const char *text, double *seconds, GError **error)
{
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"µs", 1e6}, {"ns", 1e9}, {"ps", 1e12}};
    double number;
    g_autofree char *unit = split_number(text, &number);
    for (guint i = 0; unit && i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strcasecmp(unit, units[i].name) == 0 || (number == 0 && !*unit)) {
            *seconds = number / units[i].per_second;
            return TRUE;
        }
    }
    return fail_input(error, "'%s' is not a time such as 1.5us (units: s, ms, us, ns, ps)", text);
}

gboolean units_parse_rate(const char *text, double *bytes_per_second, GError **error)
{
    static const char prefixes[] = "kmgt";
    double number;
    g_autofree char *unit = split_number(text, &number);
    const char *rest = unit;
    const char *prefix = unit && *unit ? strchr(prefixes, g_ascii_tolower(*unit)) : NULL;
    if (prefix) {
        gboolean binary = rest[1] == 'i';
        number *= pow(binary ? 1024 : 1000, (double)(prefix - prefixes + 1));
        rest += binary ? 2 : 1;
    }
    gboolean bits = rest && g_strv_contains((const char *[]){"bps", "b/s", "bit/s", NULL}, rest);
    gboolean bytes = rest && g_strv_contains((const char *[]){"Bps", "B/s", NULL}, rest);
    if ((!bits && !bytes) || number <= 0 || !isfinite(number))
        return fail_input(error, "'%s' is not a rate such as 100Gbps (bits) or 12.5GBps (bytes)",
                          text);
    *bytes_per_second = bits ? number / 8 : number;
    return TRUE;
}

gboolean units_parse_ratio(const char *text, double *ratio, GError **error)
{
    char *end;
    *ratio = g_ascii_strtod(text, &end);
    if (*end == ':')
        *ratio /= g_ascii_strtod(end + 1, &end);
    return (!*end && *ratio >= 1 && *ratio <= 1 << 20) ||
           fail_input(error, "'%s' is not a ratio of 1 or more, such as 1.5 or 2:1", text);
}

gboolean units_parse_percent(const char *text, int max, double *share, GError **error)
{
    char *end;
    double percent = g_ascii_strtod(text, &end);
    *share = percent / 100;
    return (end != text && (!*end || g_str_equal(end + strspn(end, " "), "%")) && percent >= 0 &&
            percent <= max) ||
           fail_input(error, "'%s' is not a percentage from 0 to %d", text, max);
}

double units_microseconds(double seconds)
{
    return round(seconds * 1e12) / 1e6;
}
