/* The catalogue: every algorithm, and choosing one by its name. Needs no mpi.h. */
#pragma once

#include "algorithms/base/descriptor.h"
#include "algorithms/base/text.h"

/* Every algorithm, grouped by collective. Ends with NULL. */
extern const CollAlgorithm *const coll_catalog[];

/* Letter case does not matter. NULL if there is none. */
const CollAlgorithm *coll_algorithm_find(CollCollective collective, const char *name);

/* The restriction as it follows "needs", such as "a commutative operation". */
const char *coll_restriction_text(CollRestriction restriction);

/* Reads "chain:fanout=2:segment=8K". An inner algorithm's parameters carry its key:
 * "nonoverlapping:reduce=chain:reduce.fanout=2". On failure returns NULL and writes the cause,
 * with the nearest valid name, to `message`. */
CollChoice *coll_choice_parse(CollCollective collective, const char *text,
                              char message[COLL_MESSAGE_SIZE]);
void coll_choice_free(CollChoice *choice);

/* The shortest text that parses to `choice`: defaults are left out. */
void coll_choice_format(const CollChoice *choice, char text[COLL_MESSAGE_SIZE]);

/* The restrictions of the algorithm and of its inner ones. */
unsigned coll_choice_restrictions(const CollChoice *choice);

/* NULL if `choice` can run `shape`, else the text of what it needs. */
const char *coll_choice_unmet(const CollChoice *choice, const CollShape *shape);

/* The closed-form cost of a choice that can run `shape`. */
CollCost coll_choice_cost(const CollChoice *choice, const CollShape *shape,
                          const CollMachine *machine);

/* What the symbols of the cost formulas stand for, in lines of at most 100 characters. */
extern const char coll_cost_legend[];
