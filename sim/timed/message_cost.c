#include "sim/timed/message_cost.h"

Tariffs tariffs;

void tariffs_open(const LoggpModel *model, const int *node_of)
{
    tariffs.model = model;
    tariffs.node_of = node_of;
    for (int within_node = FALSE; within_node <= TRUE; within_node++) {
        for (int slot = 0; slot < 1 << TARIFF_BITS; slot++)
            tariffs.recent[within_node][slot].bytes = -1;
    }
}

void tariff_compute(Tariff *tariff, gboolean within_node, gint64 bytes)
{
    const LoggpLink *link = within_node ? &tariffs.model->intra_node : &tariffs.model->inter_node;
    const LoggpSegment *segment = loggp_segment(link, bytes);
    Ticks transfer = ticks_from_seconds(loggp_transfer(segment, (double)bytes));
    *tariff =
        (Tariff){.bytes = bytes,
                 .send = ticks_from_seconds(loggp_overhead(segment->send, (double)bytes)),
                 .isend = ticks_from_seconds(loggp_overhead(segment->isend, (double)bytes)),
                 .receive = ticks_from_seconds(loggp_overhead(segment->receive, (double)bytes)),
                 .latency = ticks_from_seconds(loggp_latency(link, segment)),
                 .transfer = transfer,
                 .occupancy = ticks_from_seconds(segment->g) + transfer,
                 .handshake = ticks_from_seconds(link->handshake),
                 .sharing = link->sharing,
                 .rendezvous = bytes > tariffs.model->eager_limit};
}
