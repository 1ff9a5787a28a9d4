#include "sim/engines/smpi/pmpi/exchange.h"

#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>

typedef struct {
    gint64 key;
    double free_at;
    int last_sender;
} SmpiConnection;

static gint64 least_bytes = G_MAXINT64;
static GHashTable *connections;

void exchange_enable(gint64 bytes)
{
    least_bytes = MAX(bytes, 1);
    connections = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
}

static SmpiConnection *connection_between(const SimulatedRank *self, int peer)
{
    gint64 key = (gint64)MIN(self->rank, peer) * self->simulation->ranks + MAX(self->rank, peer);
    SmpiConnection *connection = g_hash_table_lookup(connections, &key);
    if (!connection) {
        connection = g_new0(SmpiConnection, 1);
        connection->key = key;
        g_hash_table_insert(connections, &connection->key, connection);
    }
    return connection;
}

double exchange_turn(const SimulatedRank *sender, int peer, gint64 bytes, double seconds)
{
    double now = simgrid_get_clock();
    if (bytes < least_bytes)
        return now;
    SmpiConnection *connection = connection_between(sender, peer);
    double turn = MAX(connection->free_at, now);
    gboolean waits = connection->last_sender != sender->rank;
    connection->free_at = turn + seconds;
    connection->last_sender = sender->rank;
    return waits ? turn : now;
}

/* The transfer could start now. Its own time on an idle route is the least that it can take, so
 * the hold adds nothing where other traffic slows it as much. */
void exchange_take_turn(Operation *send, Operation *receive)
{
    const SimulatedRank *sender = send->owner, *receiver = receive->owner;
    if (send->bytes < least_bytes || sender->host == receiver->host || sender->simulation->has_node)
        return;
    double bandwidth = sg_host_get_route_bandwidth(sender->host, receiver->host);
    if (bandwidth <= 0)
        return;
    double seconds = (double)send->bytes / bandwidth;
    double turn = exchange_turn(sender, receiver->rank, send->bytes, seconds);
    if (turn > simgrid_get_clock())
        send->turn_ends = receive->turn_ends =
            turn + seconds + sg_host_get_route_latency(sender->host, receiver->host);
}

void exchange_await_turn(const Operation *operation)
{
    double rest = operation->turn_ends - simgrid_get_clock();
    if (rest > 0)
        sg_actor_sleep_for(rest);
}
