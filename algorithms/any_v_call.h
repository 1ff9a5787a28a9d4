/* What any_call.h does for the v collectives. */
#pragma once

#include "algorithms/any_call.h"

/* Only the ranks of an allgatherv know each other's sizes: its shape is the mean block, in bytes.
 * The others have a count of 0. */
int coll_shape_of_v(const CollCollectiveInfo *info, const CollArguments *given, int rank,
                    CollShape *shape);

/* For arguments that the former accepts. */
int coll_run_v_arguments(const CollChoice *choice, const CollArguments *given, int rank, int ranks,
                         const CollNodeMap *node_map);
