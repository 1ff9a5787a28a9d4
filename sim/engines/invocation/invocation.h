/* Turns a Case into a call of its algorithm. Compiled once for each engine's mpi.h. */
#pragma once

#include "algorithms/call.h"
#include "sim/case/circumstances.h"
#include "sim/case/setup.h"

/* What a module built from --load exports for each function. */
typedef struct {
    int (*run)(const CollArguments *given, const int64_t *parameters);
    CollAlgorithm descriptor;
} LoadedFunction;

/* The name that it has there. */
static inline char *loaded_symbol(const char *function)
{
    return g_strcanon(g_strconcat("collsim_loaded_", function, NULL),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

/* The module also exports an int that says where a first call may keep its set-up. */
typedef enum { SET_UP_IS_TIMED, SET_UP_IN_GLOBALS, SET_UP_IN_ATTRIBUTES } SetUpKept;
#define SET_UP_KEPT_SYMBOL "collsim_set_up_kept"

/* What the ranks of one case share, made before the clock starts. */
typedef struct Invocation {
    Case call;
    CollChoice *choice;
    const LoadedFunction *function;      /* in place of the choice */
    int64_t parameters[COLL_MAX_PARAMS]; /* of that function */
    CollNodeMap *node_map;
    Layout layout;
    struct Invocation *earlier; /* of the call that comes just before; else NULL */
} Invocation;

Invocation *invocation_new(const Setup *setup, const Case *call, GError **error);
void invocation_free(Invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, invocation_free)

/* The bytes of the largest buffer on any rank. */
gint64 invocation_largest_buffer(const Invocation *invocation);

/* Calls the algorithm on MPI_COMM_WORLD, putting MPI_IN_PLACE where the case asks for it. */
int invocation_run(const Invocation *invocation, int rank, void *const buffers[N_BUFFERS],
                   MPI_Datatype type, MPI_Op op);

/* What an engine makes for a case that is checked. */
typedef struct {
    MPI_Datatype type, other_type; /* see circumstances_other_type() */
    MPI_Op op;
    MPI_Comm comm;
} CallHandles;

/* invocation_run() in the circumstances of the case, but for an earlier call. */
int invocation_run_with(const Invocation *invocation, int rank, void *const buffers[N_BUFFERS],
                        const CallHandles *handles);

CollArguments invocation_arguments(const Invocation *invocation, int rank,
                                   void *const buffers[N_BUFFERS], const CallHandles *handles);

/* For an operation that is not the user's; see operation_is_users(). */
MPI_Op invocation_predefined_op(CaseOp op);

/* MPI_DATATYPE_NULL for the types that only `check` builds. */
MPI_Datatype invocation_basic_type(CaseType type);
