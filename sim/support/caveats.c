#include "sim/support/caveats.h"

#include <glib.h>

const char *caveats_join(const char *first, const char *second)
{
    if (!first || !second)
        return g_intern_string(first ? first : second);
    g_autofree char *both = g_strconcat(first, "; ", second, NULL);
    return g_intern_string(both);
}
