#include "sim/engines/invocation/invocation.h"

#include <string.h>

#include "algorithms/any_call.h"
#include "models/support/error.h"
#include "sim/case/declaration.h"
#include "sim/engines/common/module.h"

static gboolean find_loaded(Invocation *invocation, const Setup *setup, GError **error)
{
    const Case *call = &invocation->call;
    if (!module_prepare(setup->module, call->ranks, setup->engine != ENGINE_SMPI, error))
        return FALSE;
    g_autofree char *name = loaded_function_of(call->algorithm), *symbol = loaded_symbol(name);
    invocation->function = module_symbol(symbol);
    if (!invocation->function)
        return fail_input(error, "the loaded files have no function %s", name);
    g_autoptr(CollChoice) choice =
        loaded_parse(&invocation->function->descriptor, call->algorithm, error);
    if (choice)
        memcpy(invocation->parameters, choice->values, sizeof choice->values);
    return choice != NULL;
}

Invocation *invocation_new(const Setup *setup, const Case *call, GError **error)
{
    g_autoptr(Invocation) invocation = g_new0(Invocation, 1);
    invocation->call = *call;
    if (!call->loaded)
        invocation->choice = case_parse_algorithm(call->collective, call->algorithm, error);
    if (call->loaded ? !find_loaded(invocation, setup, error) : !invocation->choice)
        return NULL;
    invocation->node_map = setup_place(setup, call->ranks, call->mapping);
    invocation->layout = layout_of(&invocation->call);
    Case earlier;
    if (circumstances_earlier_call(call, &earlier) &&
        !(invocation->earlier = invocation_new(setup, &earlier, error)))
        return NULL;
    return g_steal_pointer(&invocation);
}

void invocation_free(Invocation *invocation)
{
    g_clear_pointer(&invocation->choice, coll_choice_free);
    g_clear_pointer(&invocation->node_map, coll_node_map_free);
    g_clear_pointer(&invocation->earlier, invocation_free);
    layout_clear(&invocation->layout);
    g_free(invocation);
}

gint64 invocation_largest_buffer(const Invocation *invocation)
{
    const Case *call = &invocation->call;
    const Layout *layout = &invocation->layout;
    gboolean holds_all = layout->info->send_per_rank || layout->info->recv_per_rank;
    return case_types[call->type].extent * (holds_all ? layout->all_blocks : call->count);
}

/* Out of line, to keep the stacks of a million ranks small. */
G_GNUC_NO_INLINE static int run_on_arguments(const Invocation *invocation, int rank,
                                             void *const buffers[N_BUFFERS],
                                             const CallHandles *handles)
{
    CollArguments given = invocation_arguments(invocation, rank, buffers, handles);
    if (invocation->function) {
        const LoadedFunction *function = module_enter(rank, invocation->function);
        return function->run(&given, invocation->parameters);
    }
    return coll_run_arguments(invocation->choice, &given, invocation->node_map);
}

/* NULL if the rank has no such buffer. */
static const CollSide *side_of(const Layout *layout, int rank, BufferRole role, CollSide *side)
{
    const BlockRow *row = layout_row(layout, rank, role);
    side->count = layout_elements(layout, rank, role);
    if (row) {
        side->blocks = coll_blocks_at(row->offsets, layout->call->ranks);
        side->blocks.starts = row->starts;
    }
    return side->count == BUFFER_UNUSED ? NULL : side;
}

/* Out of line, to keep the other collectives' stacks small. */
G_GNUC_NO_INLINE static int run_v(const Invocation *invocation, int rank, const CollCall *call)
{
    CollSide sent = {.type = call->type}, received = {.type = call->type};
    CollCall with_sides = *call;
    with_sides.sent = side_of(&invocation->layout, rank, BUFFER_SEND, &sent);
    with_sides.received = side_of(&invocation->layout, rank, BUFFER_RECV, &received);
    return coll_run(invocation->choice, &with_sides);
}

static inline int run_built_in(const Invocation *invocation, int rank,
                               void *const buffers[N_BUFFERS], MPI_Datatype type, MPI_Op op,
                               MPI_Comm comm)
{
    BufferRole replaced = layout_in_place(&invocation->layout, rank);
    CollCall call = {.send = replaced == BUFFER_SEND ? MPI_IN_PLACE : buffers[BUFFER_SEND],
                     .recv = replaced == BUFFER_RECV ? MPI_IN_PLACE : buffers[BUFFER_RECV],
                     .total = buffers[BUFFER_TOTAL],
                     .count = invocation->call.count,
                     .counts = invocation->layout.counts,
                     .offsets = invocation->layout.offsets,
                     .type = type,
                     .op = op,
                     .root = invocation->call.root,
                     .comm = comm,
                     .node_map = invocation->node_map};
    return invocation->layout.info->has_displs ? run_v(invocation, rank, &call)
                                               : coll_run(invocation->choice, &call);
}

int invocation_run(const Invocation *invocation, int rank, void *const buffers[N_BUFFERS],
                   MPI_Datatype type, MPI_Op op)
{
    if (invocation->function)
        return run_on_arguments(invocation, rank, buffers,
                                &(CallHandles){type, type, op, MPI_COMM_WORLD});
    return run_built_in(invocation, rank, buffers, type, op, MPI_COMM_WORLD);
}

int invocation_run_with(const Invocation *invocation, int rank, void *const buffers[N_BUFFERS],
                        const CallHandles *handles)
{
    if (circumstances_need_arguments(&invocation->call))
        return run_on_arguments(invocation, rank, buffers, handles);
    return run_built_in(invocation, rank, buffers, handles->type, handles->op, handles->comm);
}

MPI_Op invocation_predefined_op(CaseOp op)
{
    const MPI_Op ops[CASE_N_OPS] = {
        [CASE_OP_SUM] = MPI_SUM, [CASE_OP_PROD] = MPI_PROD, [CASE_OP_MAX] = MPI_MAX,
        [CASE_OP_MIN] = MPI_MIN, [CASE_OP_BAND] = MPI_BAND, [CASE_OP_MAXLOC] = MPI_MAXLOC};
    return ops[op];
}

MPI_Datatype invocation_basic_type(CaseType type)
{
    const MPI_Datatype types[] = {
        [CASE_TYPE_CHAR] = MPI_SIGNED_CHAR, [CASE_TYPE_SHORT] = MPI_SHORT,
        [CASE_TYPE_INT] = MPI_INT,          [CASE_TYPE_LONG] = MPI_LONG,
        [CASE_TYPE_FLOAT] = MPI_FLOAT,      [CASE_TYPE_DOUBLE] = MPI_DOUBLE};
    if (type == CASE_TYPE_PAIR)
        return MPI_DOUBLE_INT;
    return type < G_N_ELEMENTS(types) ? types[type] : MPI_DATATYPE_NULL;
}
