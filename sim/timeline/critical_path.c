#include "sim/timeline/critical_path.h"

#define PICOSECONDS_PER_MICROSECOND 1e6

typedef enum { LATENCY, OVERHEAD, BANDWIDTH, REDUCTION, COPY, WAITING, N_PARTS } Part;

const char *const critical_path_keys[N_PARTS + 1] = {
    "latency_us", "overhead_us", "bandwidth_us", "reduction_us", "copy_us", "waiting_us", NULL};

static const Part part_of_span[N_SPAN_KINDS] = {
    [SPAN_SEND] = OVERHEAD,    [SPAN_RECEIVE] = OVERHEAD, [SPAN_WAIT] = WAITING,
    [SPAN_REDUCE] = REDUCTION, [SPAN_COPY] = COPY,        [SPAN_LATE] = WAITING};

static int last_rank_to_return(const Timeline *timeline)
{
    int last = 0;
    for (int rank = 1; rank < timeline->ranks; rank++) {
        if (timeline_rank_end(timeline, rank) > timeline_rank_end(timeline, last))
            last = rank;
    }
    return last;
}

/* The message whose arrival ended a wait, if that is what `span` is. */
static const TimelineMessage *awaited_arrival(const Timeline *timeline, const TimelineSpan *span)
{
    if (span->kind != SPAN_WAIT || span->message == TIMELINE_NONE)
        return NULL;
    const TimelineMessage *message = timeline_message(timeline, span->message);
    return span->rank == message->destination || message->rendezvous ? message : NULL;
}

static void reverse(GArray *path)
{
    PathStep *steps = (PathStep *)path->data;
    for (guint i = 0; i < path->len / 2; i++) {
        PathStep other = steps[path->len - 1 - i];
        steps[path->len - 1 - i] = steps[i];
        steps[i] = other;
    }
}

/* Walks back from the end. A wait leads through its message to whichever side let it leave. A
 * rank's cursor only moves back, so the walk is linear and ends even where messages take no time.
 */
GArray *critical_path_find(const Timeline *timeline)
{
    GArray *path = g_array_new(FALSE, FALSE, sizeof(PathStep));
    g_autofree int *cursors = g_memdup2(timeline->last_span, sizeof(int) * timeline->ranks);
    int rank = last_rank_to_return(timeline);
    gint64 time = timeline_rank_end(timeline, rank);
    while (time > 0 && cursors[rank] != TIMELINE_NONE) {
        int index = cursors[rank];
        const TimelineSpan *span = timeline_span(timeline, index);
        cursors[rank] = span->previous;
        if (span->start >= time)
            continue;
        PathStep step = {span->start, time, index, TIMELINE_NONE};
        const TimelineMessage *message = awaited_arrival(timeline, span);
        if (message) {
            gboolean receiver_was_late = message->rendezvous && message->expected > message->sent;
            gint64 start = receiver_was_late ? message->expected : message->sent;
            step = (PathStep){MIN(start, time), time, TIMELINE_NONE, span->message};
            rank = receiver_was_late ? message->destination : message->source;
        }
        g_array_append_val(path, step);
        time = step.start;
    }
    reverse(path);
    return path;
}

GArray *critical_path_explain(const Timeline *timeline, const GArray *path)
{
    gint64 parts[N_PARTS] = {0};
    for (guint i = 0; i < path->len; i++) {
        const PathStep *step = &g_array_index(path, PathStep, i);
        gint64 length = step->end - step->start;
        if (step->span != TIMELINE_NONE) {
            parts[part_of_span[timeline_span(timeline, step->span)->kind]] += length;
            continue;
        }
        const TimelineMessage *message = timeline_message(timeline, step->message);
        gint64 latency = MIN(message->latency, length);
        gint64 transfer = MIN(message->transfer, length - latency);
        parts[LATENCY] += latency;
        parts[BANDWIDTH] += transfer;
        parts[WAITING] += length - latency - transfer;
    }
    GArray *times = g_array_new(FALSE, FALSE, sizeof(double));
    for (Part part = 0; part < N_PARTS; part++)
        g_array_append_vals(times, &(double){(double)parts[part] / PICOSECONDS_PER_MICROSECOND}, 1);
    return times;
}
