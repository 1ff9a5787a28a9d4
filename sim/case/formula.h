/* What the catalogue's closed forms say of a call. */
#pragma once

#include "models/loggp/loggp.h"
#include "sim/case/case.h"

/* `machine` refers to `model`, so this must stay in place. */
typedef struct {
    LoggpModel model;
    CollMachine machine;
} ClosedForms;

/* formula_time() with copies and reductions as fast as the cache makes them in this call. */
double formula_time_in_cache(const CollChoice *choice, const Case *call, const ClosedForms *forms);

/* An upper estimate: every rank is taken to be as busy as the critical path. */
double formula_messages(const CollChoice *choice, const CollShape *shape);

/* Those that one rank has on the way at once. */
double formula_open_messages(const CollChoice *choice, const CollShape *shape);

double formula_largest_message(const CollChoice *choice, const CollShape *shape);

static inline double formula_time(const CollChoice *choice, const CollShape *shape,
                                  const CollMachine *machine)
{
    return coll_choice_cost(choice, shape, machine).time;
}
