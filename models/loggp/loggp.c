#include "models/loggp/loggp.h"

static double bytes_after_first(double bytes)
{
    return MAX(bytes - 1, 0);
}

double loggp_link_width(const LoggpModel *model)
{
    const NodeModel *node = &model->effects.node;
    double port = node_states(node, NODE_FLOW_LIMIT) ? model->port_bandwidth : 1;
    return node_get(node, NODE_PORTS, 1) * port / node_flow_rate(node, port);
}

gint64 loggp_eager_limit(const LoggpModel *model, gboolean within_node)
{
    const NodeModel *node = &model->effects.node;
    return within_node && node_states(node, NODE_INTRA_EAGER_LIMIT)
               ? (gint64)node->value[NODE_INTRA_EAGER_LIMIT] - 1
               : model->eager_limit;
}

LoggpSegment loggp_segment_in_node(const LoggpModel *model, gint64 bytes)
{
    const NodeModel *node = &model->effects.node;
    LoggpSegment segment = *loggp_segment(&model->intra_node, bytes);
    if (node_states(node, NODE_INTRA_SEND_OVERHEAD))
        segment.send = segment.isend = (LoggpOverhead){node->value[NODE_INTRA_SEND_OVERHEAD], 0};
    if (node_states(node, NODE_INTRA_RECEIVE_OVERHEAD))
        segment.receive = (LoggpOverhead){node->value[NODE_INTRA_RECEIVE_OVERHEAD], 0};
    return segment;
}

double loggp_latency(const LoggpLink *link, const LoggpSegment *segment)
{
    return link->sharing == LOGGP_SHARED ? MAX(segment->L, segment->g) : segment->L;
}

double loggp_transfer(const LoggpSegment *segment, double bytes)
{
    return bytes_after_first(bytes) * segment->G;
}

static const LoggpSegment *segment_near(const LoggpLink *link, double bytes)
{
    return loggp_segment(link, (gint64)CLAMP(bytes, 0, 0x1p62));
}

double loggp_message_time(const LoggpModel *model, const LoggpLink *link, double bytes,
                          gboolean blocking)
{
    const LoggpSegment *segment = segment_near(link, bytes);
    double handshake = bytes > (double)model->eager_limit
                           ? 2 * (link->handshake + loggp_rendezvous_overhead(model))
                           : 0;
    return loggp_overhead(blocking ? segment->send : segment->isend, bytes) + handshake +
           loggp_latency(link, segment) + loggp_transfer(segment, bytes) +
           loggp_overhead(segment->receive, bytes);
}

double loggp_sender_gap(const LoggpLink *link, double bytes, gboolean blocking)
{
    const LoggpSegment *segment = segment_near(link, bytes);
    double send = loggp_overhead(blocking ? segment->send : segment->isend, bytes);
    if (link->sharing == LOGGP_UNLIMITED)
        return send;
    return MAX(send, segment->g + loggp_transfer(segment, bytes));
}

double loggp_message_gap(const LoggpLink *link, double bytes, gboolean blocking)
{
    return MAX(loggp_sender_gap(link, bytes, blocking),
               loggp_overhead(segment_near(link, bytes)->receive, bytes));
}
