/* Turns a Case into a call of its algorithm. Compiled once for each engine's mpi.h. */
#pragma once

#include "algorithms/call.h"
#include "sim/case/layout.h"
#include "sim/case/setup.h"

/* A module built from --load exports this, under the prefix, the collective, _ and its name. */
typedef int (*LoadedFunction)(const CollArguments *given);
#define LOADED_FUNCTION_PREFIX "collsim_loaded_"

/* What the ranks of one case share, made before the clock starts. */
typedef struct {
    Case call;
    CollChoice *choice;
    LoadedFunction function;
    CollNodeMap *node_map;
    Layout layout;
} Invocation;

Invocation *invocation_new(const Setup *setup, const Case *call, GError **error);
void invocation_free(Invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, invocation_free)

/* The bytes of the largest buffer on any rank. */
gint64 invocation_largest_buffer(const Invocation *invocation);

/* Calls the algorithm on MPI_COMM_WORLD, putting MPI_IN_PLACE where the case asks for it. */
int invocation_run(const Invocation *invocation, int rank, void *const buffers[N_BUFFERS],
                   MPI_Datatype type, MPI_Op op);

/* MPI_DATATYPE_NULL for the types with gaps, which only `check` builds. */
MPI_Datatype invocation_basic_type(CaseType type);
