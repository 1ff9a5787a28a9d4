#include "sim/engines/machine/factors.h"

#include <math.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/units.h"

static gboolean read_value(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end != text && (*end ? units_parse_time(text, value, NULL) : isfinite(*value));
}

char *factors_complete(const char *key, const char *text, gboolean is_overhead, GError **error)
{
    g_autoptr(GString) complete = g_string_new(NULL);
    g_auto(GStrv) pieces = g_strsplit(text, ";", -1);
    gboolean valid = TRUE;
    for (char **piece = pieces; *piece && valid; piece++) {
        g_auto(GStrv) fields = g_strsplit(g_strstrip(*piece), ":", -1);
        guint count = g_strv_length(fields);
        double value;
        for (guint i = 0; i < count && valid; i++)
            valid = count > 1 && read_value(g_strstrip(fields[i]), &value) &&
                    (is_overhead || i != 1 || value > 0);
        g_autofree char *joined = g_strjoinv(":", fields);
        if (count > 0)
            g_string_append_printf(complete, "%s%s%s", complete->len ? ";" : "", joined,
                                   is_overhead && count == 2 ? ":0" : "");
    }
    if (valid && complete->len > 0)
        return g_strdup(complete->str);
    fail_input(error, "%s: '%s' is not of the form %s;...", key, text,
               is_overhead ? "SIZE:SECONDS:SECONDS_PER_BYTE" : "SIZE:POSITIVE_FACTOR");
    return NULL;
}

typedef struct {
    double size, value, per_byte;
} FactorPiece;

/* The last piece below the message, or else the first of all. */
static FactorPiece find_piece(const char *text, double bytes)
{
    g_auto(GStrv) pieces = g_strsplit(text, ";", -1);
    FactorPiece chosen = {.size = INFINITY};
    for (char **each = pieces; *each; each++) {
        g_auto(GStrv) fields = g_strsplit(*each, ":", -1);
        FactorPiece piece = {0};
        read_value(fields[0], &piece.size);
        read_value(fields[1], &piece.value);
        if (fields[2])
            read_value(fields[2], &piece.per_byte);
        if (chosen.size < bytes ? piece.size < bytes && piece.size > chosen.size
                                : piece.size < chosen.size)
            chosen = piece;
    }
    return chosen;
}

double factors_overhead(const char *text, gint64 bytes)
{
    FactorPiece piece = find_piece(text, (double)bytes);
    return piece.value + piece.per_byte * (double)bytes;
}

double factors_factor(const char *text, gint64 bytes)
{
    FactorPiece piece = find_piece(text, (double)bytes);
    return piece.size < (double)bytes ? piece.value : 1;
}

double factors_largest(const char *text)
{
    double largest = 1;
    for (const char *piece = text; piece; piece = strchr(piece + 1, ';'))
        largest = MAX(largest,
                      factors_factor(text, g_ascii_strtoll(piece + (*piece == ';'), NULL, 10) + 1));
    return largest;
}
