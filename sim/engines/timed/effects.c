#include "sim/engines/timed/effects.h"

typedef struct {
    gint64 key;
    Ticks free_at;
    int last_sender;
} Connection;

static struct {
    const CollNodeMap *node_map;
    gint64 serial_exchange;
    Ticks *queue_free_at; /* by rank */
    GHashTable *connections;
} effects;

void effects_open(const TimedRun *run, const LoggpEffects *wanted)
{
    effects.node_map = run->node_map;
    effects.serial_exchange = wanted->serial_exchange;
    if (wanted->send_queue)
        effects.queue_free_at = g_new0(Ticks, run->ranks);
    if (wanted->serial_exchange > 0)
        effects.connections = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

void effects_close(void)
{
    g_clear_pointer(&effects.queue_free_at, g_free);
    g_clear_pointer(&effects.connections, g_hash_table_unref);
}

static gboolean leaves_node(const Request *send)
{
    const CollNodeMap *map = effects.node_map;
    return !map || map->node_of[send->owner] != map->node_of[send->peer];
}

Ticks effects_queue_send(const Request *send, const MessageCost *cost, Ticks time, Ticks overhead)
{
    if (!leaves_node(send))
        return time;
    Ticks *free_at = &effects.queue_free_at[send->owner];
    Ticks departure = MAX(time + overhead, *free_at);
    *free_at = departure + cost->occupancy;
    return departure - overhead;
}

Ticks effects_take_turn(const Request *send, const MessageCost *cost, Ticks time)
{
    if (!effects.connections || cost->bytes < effects.serial_exchange || !leaves_node(send))
        return time;
    /* The multiplier spreads the bits, as g_int64_hash() keeps only the low half. */
    gint64 key = (gint64)MIN(send->owner, send->peer) * 2654435769 + MAX(send->owner, send->peer);
    Connection *connection = g_hash_table_lookup(effects.connections, &key);
    if (!connection) {
        connection = g_memdup2(&(Connection){.key = key}, sizeof *connection);
        g_hash_table_add(effects.connections, connection);
    }
    Ticks turn = MAX(connection->free_at, time);
    gboolean waits = connection->last_sender != send->owner;
    connection->free_at = ticks_checked(turn + cost->transfer);
    connection->last_sender = send->owner;
    return waits ? turn : time;
}
