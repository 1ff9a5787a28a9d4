#include "sim/tools/tune/effort.h"

#include <math.h>

#include "sim/case/formula.h"
#include "sim/case/workload.h"
#include "sim/support/note.h"
#include "sim/sweep/samples.h"

/* The guided search's runs for each point of its coarse grid, crossovers included. */
enum { GUIDED_RUNS_A_POINT = 5 };

static double seconds_at(const Search *search, const GPtrArray *candidates, const Case *call,
                         Engine engine)
{
    CollShape shape = case_shape(call);
    double all = 0, favourite = 0, least = INFINITY;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = candidates->pdata[i];
        if (!candidate->choice || coll_choice_unmet(candidate->choice, &shape) ||
            !space_covers(&search->space, candidate, &shape))
            continue;
        double seconds = workload_estimate(engine, call, candidate->choice).seconds;
        double time = formula_time(candidate->choice, &shape, search->space.machine);
        all += seconds;
        favourite = time < least ? seconds : favourite;
        least = MIN(least, time);
    }
    return search->guided ? GUIDED_RUNS_A_POINT * favourite : all;
}

void effort_warn(const Search *search, const GArray *spans, const Pool *deciding)
{
    Engine engine = pool_setup(deciding)->engine;
    const Space *space = &search->space;
    double hours = 0;
    for (guint i = 0; i < spans->len; i++) {
        Case call = {space->collective, .ranks = g_array_index(spans, RankSpan, i).sample,
                     .type = search->type};
        g_autoptr(GPtrArray) candidates = space_candidates(space, call.ranks);
        for (guint at = 0; at < space->counts->len; at++) {
            call.count = g_array_index(space->counts, gint64, at);
            hours += seconds_at(search, candidates, &call, engine) / 3600;
        }
    }
    hours *= samples_needed(deciding);
    if (hours >= 1)
        note("note: tuning %s may take hours, up to about %.0f of CPU time; %s--budget and "
             "--engine %s are faster",
             coll_collectives[space->collective].name, ceil(hours),
             search->guided ? "" : "the guided search, ", engine == ENGINE_SMPI ? "flow" : "loggp");
}
