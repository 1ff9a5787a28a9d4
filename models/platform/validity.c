#include "models/platform/validity.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/units.h"

const char *const validity_keys[] = {"collsim/validated-ranks", "collsim/validated-ppn",
                                     "collsim/validated-sizes", VALIDATED_ERROR_KEY, NULL};

void validity_include(Validity *validity, const gint64 point[N_EXTENTS])
{
    for (Extent extent = 0; extent < N_EXTENTS; extent++) {
        if (!validity->has_range[extent] || point[extent] < validity->least[extent])
            validity->least[extent] = point[extent];
        validity->most[extent] = MAX(validity->most[extent], point[extent]);
        validity->has_range[extent] = TRUE;
    }
}

gboolean validity_parse(Validity *validity, int index, const char *text, GError **error)
{
    if (index == N_EXTENTS) {
        char *end;
        validity->error_percent = g_ascii_strtod(text, &end);
        validity->has_error = end != text && (!*end || g_str_equal(end, "%")) &&
                              validity->error_percent >= 0 && validity->error_percent <= 1e9;
        return validity->has_error || fail_input(error, "'%s' is not a percentage", text);
    }
    g_auto(GStrv) ends = g_strsplit(text, "..", -1);
    validity->has_range[index] = g_strv_length(ends) == 2 &&
                                 units_parse_size(ends[0], &validity->least[index], NULL) &&
                                 units_parse_size(ends[1], &validity->most[index], NULL) &&
                                 validity->least[index] <= validity->most[index];
    return validity->has_range[index] ||
           fail_input(error, "'%s' is not a range such as 2..64", text);
}

static char *format_end(Extent extent, gint64 value)
{
    return extent == EXTENT_SIZES ? units_format_size(value)
                                  : g_strdup_printf("%" G_GINT64_FORMAT, value);
}

char *validity_format(const Validity *validity, int index)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (index == N_EXTENTS)
        return validity->has_error ? g_strdup(g_ascii_formatd(digits, sizeof digits, "%.1f",
                                                              validity->error_percent))
                                   : NULL;
    if (!validity->has_range[index])
        return NULL;
    g_autofree char *least = format_end(index, validity->least[index]);
    g_autofree char *most = format_end(index, validity->most[index]);
    return g_strconcat(least, "..", most, NULL);
}

const char *validity_caveat(const Validity *validity, const gint64 point[N_EXTENTS])
{
    for (Extent extent = 0; extent < N_EXTENTS; extent++) {
        if (!validity->has_range[extent] ||
            (point[extent] >= validity->least[extent] && point[extent] <= validity->most[extent]))
            continue;
        g_autofree char *range = validity_format(validity, extent);
        g_autofree char *text = g_strdup_printf("beyond the platform's validated %s %s",
                                                strrchr(validity_keys[extent], '-') + 1, range);
        return g_intern_string(text);
    }
    return NULL;
}
