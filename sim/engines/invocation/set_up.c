#include "sim/engines/invocation/set_up.h"

#include <math.h>
#include <sys/mman.h>

#include "sim/engines/common/module.h"
#include "sim/support/caveats.h"

#define LEFT_OUT                                                                                   \
    "the function's set-up is left out: this is its second call, and --first-call times the first"

/* What the timing process has seen. */
static struct {
    gboolean may_keep, has_kept;
} * seen;

static gboolean comes_first;

gboolean set_up_comes_first(void)
{
    return comes_first;
}

void set_up_note_entry(void)
{
    if (!seen || seen->may_keep)
        return;
    static const int *kept;
    kept = kept ? kept : module_symbol(SET_UP_KEPT_SYMBOL);
    seen->has_kept = *kept == SET_UP_IN_ATTRIBUTES;
    seen->may_keep = seen->has_kept || (*kept == SET_UP_IN_GLOBALS && module_has_globals());
}

void set_up_note_return(int rank)
{
    if (seen && seen->may_keep && !seen->has_kept)
        seen->has_kept = module_changed_globals(rank);
}

/* Times are rounded to picoseconds. */
static gboolean are_alike(const TimeReply *first, const TimeReply *second)
{
    return first->status == second->status &&
           first->counters.messages == second->counters.messages &&
           fabs(first->time_us - second->time_us) <= 2e-6 + 1e-9 * first->time_us;
}

gboolean set_up_leave_out(CaseTimer time_case, gconstpointer data, TimeReply *reply, GError **error)
{
    if (!seen)
        seen = mmap(NULL, sizeof *seen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    seen->may_keep = seen->has_kept = FALSE;
    if (!time_case(data, reply, error))
        return FALSE;
    gboolean goes_on = reply->status == TIMING_OK ? seen->has_kept
                                                  : reply->status == TIMING_LATE && seen->may_keep;
    if (!goes_on || reply->head.died)
        return TRUE;

    TimeReply first = *reply;
    *reply = (TimeReply){.head.codec = first.head.codec};
    comes_first = TRUE;
    gboolean ran = time_case(data, reply, error);
    comes_first = FALSE;
    if (reply->status == TIMING_OK && !are_alike(&first, reply)) {
        reply->note = caveats_join(LEFT_OUT, reply->note);
    } else if (reply->status == TIMING_FAILED && first.status == TIMING_OK) {
        g_autofree char *why = g_strjoin(", ", "in a second call", reply->note, NULL);
        reply->note = g_intern_string(why);
    }
    reply_clear(&first);
    return ran;
}
