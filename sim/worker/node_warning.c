#include "sim/worker/node_warning.h"

gboolean setup_has_shared_nodes(const Setup *setup)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **host = setup->hosts; host && *host; host++)
        if (!g_hash_table_add(seen, *host))
            return TRUE;
    return setup->shares_nodes;
}

void node_warning_add(const Setup *setup, const NodeModel *node, SetupReply *reply)
{
    if (node_is_described(node) || !setup_has_shared_nodes(setup))
        return;
    setup_reply_add_note(
        reply,
        "ranks share nodes, but the platform describes no node, so times may be far too low: "
        "they leave out the memory bandwidth and message rate that those ranks share, "
        "sockets and handshakes. Add a property such as <prop "
        "id=\"collsim/memory-bandwidth\" value=\"100GBps\"/> to its zone or cluster; "
        "docs/node.md has the rest");
}
