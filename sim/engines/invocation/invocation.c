#include "sim/engines/invocation/invocation.h"

#include <gmodule.h>

#include "models/support/error.h"

static LoadedFunction find_loaded(const Setup *setup, const Case *call, GError **error)
{
    static GModule *module; /* a worker has one setup for life */
    if (!module)
        module = g_module_open(setup->module, G_MODULE_BIND_LOCAL);
    g_autofree char *symbol =
        g_strconcat(LOADED_FUNCTION_PREFIX, coll_collectives[call->collective].name, "_",
                    call->algorithm, NULL);
    LoadedFunction function = NULL;
    if (!module || !g_module_symbol(module, symbol, (gpointer *)&function))
        fail_input(error, "cannot load %s: %s", call->algorithm, g_module_error());
    return function;
}

Invocation *invocation_new(const Setup *setup, const Case *call, GError **error)
{
    g_autoptr(Invocation) invocation = g_new0(Invocation, 1);
    invocation->call = *call;
    if (call->loaded)
        invocation->function = find_loaded(setup, call, error);
    else
        invocation->choice = case_parse_algorithm(call->collective, call->algorithm, error);
    if (!invocation->function && !invocation->choice)
        return NULL;
    invocation->node_map = setup_place(setup, call->ranks);
    invocation->all_blocks = call->count * call->ranks;
    if (call->collective == COLL_REDUCE_SCATTER) {
        invocation->counts = g_new(int, call->ranks);
        invocation->offsets = g_new0(int64_t, call->ranks + 1);
        for (int rank = 0; rank < call->ranks; rank++) {
            invocation->counts[rank] = (int)case_block_count(call, rank);
            invocation->offsets[rank + 1] = invocation->offsets[rank] + invocation->counts[rank];
        }
        invocation->all_blocks = invocation->offsets[call->ranks];
    }
    return g_steal_pointer(&invocation);
}

void invocation_free(Invocation *invocation)
{
    g_clear_pointer(&invocation->choice, coll_choice_free);
    g_clear_pointer(&invocation->node_map, coll_node_map_free);
    g_free(invocation->counts);
    g_free(invocation->offsets);
    g_free(invocation);
}

/* The buffer that MPI_IN_PLACE stands for on this rank; N_BUFFERS if none. */
static BufferRole replaced_buffer(const Case *call, int rank)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    if (!call->in_place || !info->has_in_place || (info->rooted && rank != call->root))
        return N_BUFFERS;
    return call->collective == COLL_SCATTER ? BUFFER_RECV : BUFFER_SEND;
}

gint64 invocation_elements(const Invocation *invocation, int rank, BufferRole role)
{
    const Case *call = &invocation->call;
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    BufferRole replaced = replaced_buffer(call, rank);
    gboolean is_root = rank == call->root;
    if (call->collective == COLL_BARRIER || role == replaced)
        return BUFFER_UNUSED;
    if (role == BUFFER_TOTAL)
        return call->collective == COLL_PREFIX_TOTAL ? call->count : BUFFER_UNUSED;
    if (role == BUFFER_SEND) {
        if (call->collective == COLL_BCAST || (call->collective == COLL_SCATTER && !is_root))
            return BUFFER_UNUSED;
        return info->send_per_rank ? invocation->all_blocks : call->count;
    }
    if ((call->collective == COLL_REDUCE || call->collective == COLL_GATHER) && !is_root)
        return BUFFER_UNUSED;
    if (info->recv_per_rank || (info->send_per_rank && replaced == BUFFER_SEND))
        return invocation->all_blocks;
    return invocation->counts ? invocation->counts[rank] : call->count;
}

gint64 invocation_largest_buffer(const Invocation *invocation)
{
    const Case *call = &invocation->call;
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    return case_types[call->type].extent *
           (info->send_per_rank || info->recv_per_rank ? invocation->all_blocks : call->count);
}

int invocation_run(const Invocation *invocation, int rank, void *const buffers[N_BUFFERS],
                   MPI_Datatype type, MPI_Op op)
{
    BufferRole replaced = replaced_buffer(&invocation->call, rank);
    CollCall call = {.send = replaced == BUFFER_SEND ? MPI_IN_PLACE : buffers[BUFFER_SEND],
                     .recv = replaced == BUFFER_RECV ? MPI_IN_PLACE : buffers[BUFFER_RECV],
                     .total = buffers[BUFFER_TOTAL],
                     .count = invocation->call.count,
                     .counts = invocation->counts,
                     .offsets = invocation->offsets,
                     .type = type,
                     .op = op,
                     .root = invocation->call.root,
                     .comm = MPI_COMM_WORLD,
                     .node_map = invocation->node_map};
    return invocation->function ? invocation->function(&call) : coll_run(invocation->choice, &call);
}

MPI_Datatype invocation_basic_type(CaseType type)
{
    const MPI_Datatype types[] = {
        [CASE_TYPE_CHAR] = MPI_SIGNED_CHAR, [CASE_TYPE_SHORT] = MPI_SHORT,
        [CASE_TYPE_INT] = MPI_INT,          [CASE_TYPE_LONG] = MPI_LONG,
        [CASE_TYPE_FLOAT] = MPI_FLOAT,      [CASE_TYPE_DOUBLE] = MPI_DOUBLE};
    return type < G_N_ELEMENTS(types) ? types[type] : MPI_DATATYPE_NULL;
}
