#include "sim/cli/options/audit_view.h"

#include <stdio.h>

#include "sim/cli/common/output.h"
#include "sim/support/note.h"
#include "sim/sweep/result_keys.h"

/* The table leaves out smaller steps. */
#define NOTABLE_CLIFF 1.10

gboolean audit_view_print(const Audit *audit, const GArray *cells, JsonArray *rows,
                          gboolean shows_ppn, int top, GError **error)
{
    static const char *const loss_columns[] = {
        "ppn",          "collective", "ranks",      "bytes", "loss",
        "algorithm",    "time_us",    "q1_us",      "q3_us", "best_algorithm",
        "best_time_us", "best_q1_us", "best_q3_us", NULL};
    static const char *const cliff_columns[] = {
        "ppn",          "collective", "bytes",        "cliff",      "from_ranks", "from_algorithm",
        "from_time_us", "to_ranks",   "to_algorithm", "to_time_us", NULL};
    output_put_last(result_last_keys);
    if (output_format() != FORMAT_TABLE)
        return output_rows(rows, NULL, error);
    int first_column = shows_ppn ? 0 : 1;
    g_autoptr(JsonArray) losses = audit_top_rows(rows, "loss", 1, top);
    g_autoptr(JsonArray) cliffs = audit_top_rows(rows, "cliff", NOTABLE_CLIFF, top);
    guint untimed = 0;
    for (guint i = 0; i < cells->len; i++)
        untimed += g_array_index(cells, AuditCell, i).note != NULL;
    if (untimed)
        note("%u cells have no time; --format csv gives the reasons", untimed);
    printf("Over %u cells, %s takes %.2f times as long as its best algorithm (geometric mean).\n\n"
           "The cells that lose most:\n",
           cells->len - untimed, audit->job.library->title, audit_mean_loss(cells));
    if (!output_rows(losses, loss_columns + first_column, error))
        return FALSE;
    printf("\nCliffs between neighbouring rank counts:%s\n",
           json_array_get_length(cliffs) ? "" : " none");
    return output_rows(cliffs, cliff_columns + first_column, error);
}
