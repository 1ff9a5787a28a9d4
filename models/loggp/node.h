/* A compute node as physical quantities. docs/node.md says what each does to a time. */
#pragma once

#include "models/loggp/memory.h"

typedef enum {
    NODE_SOCKETS,
    NODE_CROSS_SOCKET_LATENCY,
    NODE_MEMORY_BANDWIDTH,
    NODE_PORTS,
    NODE_FLOW_LIMIT,
    NODE_MESSAGE_RATE,
    NODE_INTRA_SEND_OVERHEAD,
    NODE_INTRA_RECEIVE_OVERHEAD,
    NODE_INTRA_EAGER_LIMIT,
    NODE_RENDEZVOUS_OVERHEAD,
    NODE_SOCKET_CHUNK,
    /* From here on, only the timing runtime simulates them. */
    NODE_CROSS_SOCKET_RATE,
    NODE_CROSS_SOCKET_BANDWIDTH,
    NODE_BLOCKING_EAGER_LIMIT,
    N_NODE_QUANTITIES
} NodeQuantity;

typedef enum { NODE_COUNT, NODE_TIME, NODE_RATE, NODE_FREQUENCY, NODE_SIZE } NodeUnit;

typedef struct {
    const char *name; /* of its option and, after "collsim/", of its property */
    NodeUnit unit;
    const char *help;
} NodeQuantityInfo;

extern const NodeQuantityInfo node_quantities[N_NODE_QUANTITIES];

typedef struct {
    double least, most;
} NodeBounds;

extern const NodeBounds node_bounds[]; /* by NodeUnit */

/* In seconds, bytes and their rates. All zero for a machine without a node. */
typedef struct {
    guint stated; /* a bit for each NodeQuantity */
    double value[N_NODE_QUANTITIES];
    int cores;
} NodeModel;

static inline gboolean node_is_described(const NodeModel *node)
{
    return node->stated != 0;
}

static inline gboolean node_states(const NodeModel *node, NodeQuantity quantity)
{
    return (node->stated & 1u << quantity) != 0;
}

static inline double node_get(const NodeModel *node, NodeQuantity quantity, double otherwise)
{
    return node_states(node, quantity) ? node->value[quantity] : otherwise;
}

static inline void node_set(NodeModel *node, NodeQuantity quantity, double value)
{
    node->stated |= 1u << quantity;
    node->value[quantity] = value;
}

static inline void node_unset(NodeModel *node, NodeQuantity quantity)
{
    node->stated &= ~(1u << quantity);
}

/* Sets a quantity from its text, such as "100GBps". */
gboolean node_parse(NodeModel *node, NodeQuantity quantity, const char *text, GError **error);

/* The most that one message between hosts gets, where a port carries `port_bandwidth`. */
double node_flow_rate(const NodeModel *node, double port_bandwidth);

/* The socket of a node's `index`th rank of `ranks`. */
int node_socket(const NodeModel *node, int index, int ranks);

/* What the cache does to a node's copies and reductions. */
typedef struct {
    double time;    /* a core's, as a share of that without a cache */
    double traffic; /* the share of the bytes that come from memory */
} CacheShare;

CacheShare node_cache_share(const MemoryModel *memory, gint64 largest_buffer, int ranks);
