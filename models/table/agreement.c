#include "models/table/agreement.h"

#include <string.h>

gboolean table_rules_see_size(const char *collective)
{
    return !g_strv_contains((const char *const[]){"alltoallv", "gatherv", "scatterv", NULL},
                            collective);
}

gboolean table_rows_see_type(const char *collective)
{
    return table_rules_see_size(collective) && strcmp(collective, "allgatherv") != 0;
}
