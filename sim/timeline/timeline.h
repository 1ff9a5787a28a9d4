/* What each rank did and when, as either timing engine records it. Times are picoseconds. */
#pragma once

#include <glib.h>

enum { TIMELINE_NONE = -1 };

typedef enum {
    SPAN_SEND,    /* the processor's overhead for sending */
    SPAN_RECEIVE, /* and for receiving */
    SPAN_WAIT,    /* blocked until its message arrived or, for an eager sender, could leave */
    SPAN_REDUCE,
    SPAN_COPY,
    SPAN_LATE, /* under skew, before the rank enters the call */
    N_SPAN_KINDS
} SpanKind;

typedef struct {
    gint64 start, end;
    gint64 bytes;
    int rank;
    int previous; /* the rank's span before this one, or TIMELINE_NONE */
    int message;  /* TIMELINE_NONE for reductions and copies */
    SpanKind kind;
} TimelineSpan;

typedef struct {
    int source, destination;
    gint64 bytes;
    gboolean rendezvous; /* it could not leave before its receive was posted */
    gint64 sent;         /* the end of the send overhead */
    gint64 expected;     /* when its receive was posted */
    gint64 arrived;      /* the last byte, before the receive overhead */
    /* What it would take on an idle network. Any more is waiting for links. */
    gint64 latency, transfer;
} TimelineMessage;

typedef struct {
    int ranks;
    GArray *spans;    /* of TimelineSpan; each rank's are in order and leave no gaps */
    GArray *messages; /* of TimelineMessage */
    int *last_span;   /* by rank */
} Timeline;

Timeline *timeline_new(int ranks);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* Returns its index. The caller fills in the times as it learns them. */
int timeline_add_message(Timeline *timeline, int source, int destination, gint64 bytes);

static inline TimelineMessage *timeline_message(const Timeline *timeline, int index)
{
    return &g_array_index(timeline->messages, TimelineMessage, index);
}

static inline const TimelineSpan *timeline_span(const Timeline *timeline, int index)
{
    return &g_array_index(timeline->spans, TimelineSpan, index);
}

/* Continues the rank's track up to `end`. A span of no length is dropped. */
void timeline_add_span(Timeline *timeline, int rank, SpanKind kind, gint64 end, gint64 bytes,
                       int message);

/* How far the rank's track goes. */
gint64 timeline_rank_end(const Timeline *timeline, int rank);
