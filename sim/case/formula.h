/* What the catalogue's closed forms say of a call. */
#pragma once

#include "sim/case/case.h"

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
