#include "sim/support/names.h"

#include "algorithms/catalog.h"
#include "models/support/error.h"

char *names_fold(const char *name)
{
    GString *folded = g_string_new(NULL);
    for (; *name; name++)
        if (*name != '-' && *name != '_' && !g_ascii_isspace(*name))
            g_string_append_c(folded, g_ascii_tolower(*name));
    return g_string_free(folded, FALSE);
}

int names_find(const char *what, const char *typed, const char *const *names, GError **error)
{
    g_autofree char *wanted = names_fold(typed);
    for (int i = 0; names[i]; i++) {
        g_autofree char *name = names_fold(names[i]);
        if (g_str_equal(name, wanted))
            return i;
    }
    const char *nearest = coll_nearest_name(typed, names);
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    if (nearest)
        fail_input(error, "unknown %s '%s'; did you mean '%s'?", what, typed, nearest);
    else
        fail_input(error, "unknown %s '%s'; choose from %s", what, typed, all);
    return -1;
}
