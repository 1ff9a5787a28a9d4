#include "sim/tools/tune/time_left.h"

#include <math.h>

#include "sim/support/note.h"

enum { SECONDS_BEFORE_AN_ESTIMATE = 2 };

char *time_left_describe(const TimeLeft *progress, gint64 now)
{
    double share = progress->done / progress->total;
    double elapsed = (double)(now - progress->started) / G_USEC_PER_SEC;
    if (share <= 0 || elapsed < SECONDS_BEFORE_AN_ESTIMATE)
        return g_strdup_printf("%.0f%%", 100 * share);
    double left = elapsed * (1 - share) / share;
    return g_strdup_printf("%.0f%%, about %.0f %s left", 100 * share,
                           ceil(left < 100 ? left : left / 60), left < 100 ? "s" : "min");
}

void time_left_begin(TimeLeft *progress, const char *step, double work)
{
    gint64 now = g_get_monotonic_time();
    if (!progress->started)
        progress->started = now;
    g_autofree char *state = time_left_describe(progress, now);
    g_autofree char *line = g_strdup_printf("%s; %s", state, step);
    note_progress_context(line);
    progress->done += work;
}
