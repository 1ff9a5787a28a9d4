/* Which types and operations a loaded function takes, and whether in place.
 *
 * Code that knows only some often says so by an assertion, MPI_Abort or a late error. That differs
 * from a fault in that it gives up on even the plainest calls with such data, and takes others. */
#pragma once

#include "sim/tools/check/judges.h"

typedef struct {
    Judges *judges;
    GArray *answers;
    Counterexample example; /* of how it gives up on data that it does not take */
} Support;

Support support_new(Judges *judges);
void support_clear(Support *support);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Support, support_clear)

/* As judges_run(), but trials with data that the function does not take count as declined. */
gboolean support_run(Support *support, TrialList *list, const char *activity, GError **error);

/* Sets `type` to one that the function of `trial` takes with some operation, or to -1. */
gboolean support_find_type(Support *support, const Case *trial, int *type, GError **error);
