/* The model's parameters for one message, in ticks. */
#pragma once

#include "models/loggp.h"
#include "sim/timed/ticks.h"

enum { TARIFF_BITS = 5 };

typedef struct {
    gint64 bytes;
    Ticks send, isend, receive;
    Ticks latency, transfer;
    Ticks occupancy; /* of each link: g + transfer */
    Ticks handshake;
    LoggpSharing sharing;
    gboolean rendezvous; /* even for a standard send */
} Tariff;

typedef struct {
    const LoggpModel *model;
    const int *node_of;
    Tariff recent[2][1 << TARIFF_BITS]; /* between nodes and within them, by hash of the size */
} Tariffs;

extern Tariffs tariffs;

/* `node_of` is NULL if all messages take the link between nodes. */
void tariffs_open(const LoggpModel *model, const int *node_of);

void tariff_compute(Tariff *tariff, gboolean within_node, gint64 bytes);

static inline gboolean tariffs_within_node(const Request *send)
{
    return tariffs.node_of && tariffs.node_of[send->owner] == tariffs.node_of[send->peer];
}

/* Valid until the next call. */
static inline const Tariff *tariff_of(const Request *send)
{
    gboolean within_node = tariffs_within_node(send);
    gint64 bytes = request_bytes(send);
    Tariff *tariff =
        &tariffs.recent[within_node][((guint32)bytes * 2654435769u) >> (32 - TARIFF_BITS)];
    if (G_UNLIKELY(tariff->bytes != bytes))
        tariff_compute(tariff, within_node, bytes);
    return tariff;
}
