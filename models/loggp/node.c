#include "models/loggp/node.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/units.h"

const NodeQuantityInfo node_quantities[N_NODE_QUANTITIES] = {
    [NODE_SOCKETS] = {"sockets", NODE_COUNT, "Sockets of each host"},
    [NODE_CROSS_SOCKET_LATENCY] = {"cross-socket-latency", NODE_TIME,
                                   "Between ranks on different sockets"},
    [NODE_MEMORY_BANDWIDTH] = {"memory-bandwidth", NODE_RATE,
                               "What all cores of a host can copy or reduce together"},
    [NODE_PORTS] = {"ports", NODE_COUNT, "Ports of each host, each on a network of its own"},
    [NODE_FLOW_LIMIT] = {"flow-limit", NODE_RATE, "The most that one message between hosts gets"},
    [NODE_MESSAGE_RATE] = {"message-rate", NODE_FREQUENCY,
                           "Messages a second that a host can send, such as 100e6"},
    [NODE_INTRA_SEND_OVERHEAD] = {"intra-send-overhead", NODE_TIME,
                                  "CPU time to send within a host"},
    [NODE_INTRA_RECEIVE_OVERHEAD] = {"intra-receive-overhead", NODE_TIME,
                                     "CPU time to receive within a host"},
    [NODE_INTRA_EAGER_LIMIT] = {"intra-eager-limit", NODE_SIZE,
                                "Smaller messages within a host are eager"},
    [NODE_RENDEZVOUS_OVERHEAD] = {"rendezvous-overhead", NODE_TIME,
                                  "Further CPU time at each end of a rendezvous between hosts"},
    [NODE_SOCKET_CHUNK] = {"socket-chunk", NODE_COUNT,
                           "Consecutive ranks on one socket: 1 for --map-by socket"},
    [NODE_CROSS_SOCKET_RATE] = {"cross-socket-rate", NODE_RATE, "Of one message between sockets"},
    [NODE_CROSS_SOCKET_BANDWIDTH] = {"cross-socket-bandwidth", NODE_RATE,
                                     "Of all of a host's messages between sockets together"},
    [NODE_BLOCKING_EAGER_LIMIT] = {"blocking-eager-limit", NODE_SIZE,
                                   "Smaller messages of MPI_Send and MPI_Sendrecv are eager"},
};

const NodeBounds node_bounds[] = {[NODE_COUNT] = {1, 1024},
                                  [NODE_TIME] = {0, 1e3},
                                  [NODE_RATE] = {1, 1e18},
                                  [NODE_FREQUENCY] = {1, 1e15},
                                  [NODE_SIZE] = {0, G_MAXINT}};

/* "150e6", "150M" or "150M/s": here the prefixes are powers of 1000. */
static gboolean parse_frequency(const char *text, double *value, GError **error)
{
    static const char prefixes[] = "kmg";
    char *end;
    *value = g_ascii_strtod(text, &end);
    const char *rest = end + strspn(end, " ");
    const char *prefix = *rest ? strchr(prefixes, g_ascii_tolower(*rest)) : NULL;
    for (const char *each = prefixes; prefix && each <= prefix; each++)
        *value *= 1000;
    rest += prefix != NULL;
    return (end != text && (!*rest || g_str_equal(rest, "/s"))) ||
           fail_input(error, "'%s' is not a number of messages a second, such as 100e6", text);
}

static gboolean parse_value(NodeUnit unit, const char *text, double *value, GError **error)
{
    if (unit == NODE_TIME)
        return units_parse_time(text, value, error);
    if (unit == NODE_RATE)
        return units_parse_rate(text, value, error);
    if (unit == NODE_FREQUENCY)
        return parse_frequency(text, value, error);
    gint64 whole = 0;
    gboolean parsed = units_parse_size(text, &whole, error);
    *value = (double)whole;
    return parsed;
}

gboolean node_parse(NodeModel *node, NodeQuantity quantity, const char *text, GError **error)
{
    NodeUnit unit = node_quantities[quantity].unit;
    double value;
    if (!parse_value(unit, text, &value, error))
        return FALSE;
    NodeBounds bounds = node_bounds[unit];
    if (!(value >= bounds.least && value <= bounds.most))
        return fail_input(error, "%s is not between %g and %g", text, bounds.least, bounds.most);
    node_set(node, quantity, value);
    return TRUE;
}

double node_flow_rate(const NodeModel *node, double port_bandwidth)
{
    return MIN(node_get(node, NODE_FLOW_LIMIT, port_bandwidth),
               node_get(node, NODE_PORTS, 1) * port_bandwidth);
}

int node_socket(const NodeModel *node, int index, int ranks)
{
    int sockets = (int)node_get(node, NODE_SOCKETS, 1);
    /* Open MPI keeps two ranks together even where it spreads more. */
    if (node_states(node, NODE_SOCKET_CHUNK) && ranks > 2)
        return index / (int)node->value[NODE_SOCKET_CHUNK] % sockets;
    return (int)(index * (gint64)sockets / MAX(node->cores, ranks));
}

CacheShare node_cache_share(const MemoryModel *memory, gint64 largest_buffer, int ranks)
{
    if (memory->cache_bytes == 0)
        return (CacheShare){1, 1};
    double working_set = (double)largest_buffer * ranks;
    double hits = (double)memory->cache_bytes / MAX(working_set, (double)memory->cache_bytes);
    return (CacheShare){hits / MAX(memory->cache_speedup, 1) + 1 - hits, 1 - hits};
}
