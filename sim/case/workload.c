#include "sim/case/workload.h"

#include <math.h>

#include "sim/case/formula.h"

/* Rounded from the benchmarks. */
static const struct {
    double messages_per_second, bytes_per_rank, bytes_per_open_message;
} appetite[] = {[ENGINE_SMPI] = {3e4, 85 << 10, 2 << 10},
                [ENGINE_LOGGP] = {3e6, 1536, 256},
                [ENGINE_SYMBOLIC] = {1e6, 2 << 10, 384},
                [ENGINE_FLOW] = {1e6, 2560, 768}};
enum { BYTES_PER_TIMED_MESSAGE = 200, BYTES_PER_PAIR = 550 };

double workload_seconds(Engine engine, double messages)
{
    return messages / appetite[engine].messages_per_second;
}

Workload workload_estimate(Engine engine, const Case *call, const CollChoice *choice)
{
    CollShape shape = case_shape(call);
    double messages = choice ? formula_messages(choice, &shape) : call->ranks * log2(call->ranks);
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    gboolean all_pairs = info->send_per_rank && info->recv_per_rank;
    double open = choice && all_pairs ? formula_open_messages(choice, &shape) : 0;
    double memory =
        appetite[engine].bytes_per_rank + open * appetite[engine].bytes_per_open_message;
    return (Workload){workload_seconds(engine, messages), (gint64)(call->ranks * memory), messages};
}

void workload_keep(Workload *workload, const Case *call, gboolean timeline, gboolean traffic)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    double peers = info->send_per_rank && info->recv_per_rank ? call->ranks : log2(call->ranks);
    if (timeline)
        workload->memory += (gint64)(workload->messages * BYTES_PER_TIMED_MESSAGE);
    if (traffic)
        workload->memory += (gint64)(MIN(workload->messages, call->ranks * peers) * BYTES_PER_PAIR);
}
