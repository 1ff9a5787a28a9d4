/* Running an algorithm on any arguments that MPI allows.
 *
 * An algorithm knows one type and cuts between its elements, but MPI asks of a collective that
 * moves data only that the signatures match. So such a call runs on the bytes of its data, packed
 * where a type needs it, and every rank cuts at the same byte. */
#pragma once

#include "algorithms/call.h"

/* The buffers that mean something at one rank. MPI ignores the count and type of the others. */
typedef struct {
    bool sends, receives;
} CollRoles;

CollRoles coll_roles_of(const CollCollectiveInfo *info, const CollArguments *given, int rank);

/* What decides the choice of an algorithm: the same on all `ranks`, of which the caller is `rank`.
 * `nodes` is left 0. Returns an MPI error class for arguments that no algorithm can take. */
int coll_shape_of(CollCollective collective, const CollArguments *given, int rank, int ranks,
                  CollShape *shape);

/* Like coll_run(), for a choice that suits coll_shape_of(). `node_map` may be NULL. */
int coll_run_arguments(const CollChoice *choice, const CollArguments *given,
                       const CollNodeMap *node_map);
