/* A LogGP model of a machine, and its file. Times are seconds; docs/timing-models.md has the
 * semantics. */
#pragma once

#include <json-glib/json-glib.h>

#include "models/loggp/node.h"

#define LOGGP_NO_EAGER_LIMIT G_MAXINT64

enum { LOGGP_MAX_SEGMENTS = 32 };

/* What concurrent messages do to each other on a link, in each direction. */
typedef enum {
    LOGGP_SERIAL,    /* they pass one after another */
    LOGGP_SHARED,    /* they divide it equally */
    LOGGP_UNLIMITED, /* nothing: each has all of it */
    LOGGP_N_SHARINGS
} LoggpSharing;

extern const char *const loggp_sharing_names[LOGGP_N_SHARINGS + 1];

/* Processor time for one message. */
typedef struct {
    double fixed, per_byte;
} LoggpOverhead;

/* Applies from `min_bytes` up to the next segment. */
typedef struct {
    gint64 min_bytes;
    double L, g, G;
    LoggpOverhead send;  /* MPI_Send and MPI_Ssend */
    LoggpOverhead isend; /* every other send */
    LoggpOverhead receive;
} LoggpSegment;

typedef struct {
    LoggpSharing sharing;
    double handshake; /* each of a rendezvous's two control messages */
    int n_segments;
    LoggpSegment segments[LOGGP_MAX_SEGMENTS]; /* by rising min_bytes, the first from 0 */
} LoggpLink;

/* What calibrated platforms add to plain LogGP. All zero for none of it. */
typedef struct {
    gboolean send_queue;    /* a rank's eager messages leave its node one after another */
    gint64 serial_exchange; /* from this size, two ranks' rendezvous messages take turns */
    MemoryModel memory;
    NodeModel node;
} LoggpEffects;

/* A plain value: copy it freely. */
typedef struct {
    LoggpLink inter_node;
    LoggpLink intra_node; /* with no segments, a node's ranks talk through its link too */
    gint64 eager_limit;   /* the largest message that leaves before its receive is posted */
    double reduce_per_byte, copy_per_byte;
    LoggpEffects effects;
    double port_bandwidth; /* bytes a second; needed with the node's flow limit */
} LoggpModel;

static inline const LoggpSegment *loggp_segment(const LoggpLink *link, gint64 bytes)
{
    const LoggpSegment *segment = &link->segments[link->n_segments - 1];
    while (segment->min_bytes > bytes)
        segment--;
    return segment;
}

static inline double loggp_overhead(LoggpOverhead overhead, double bytes)
{
    return overhead.fixed + overhead.per_byte * bytes;
}

/* How many messages a node's link carries at full speed: at least 1, and not always whole. */
double loggp_link_width(const LoggpModel *model);

/* These two take what the node states over what the links do. */
gint64 loggp_eager_limit(const LoggpModel *model, gboolean within_node);
LoggpSegment loggp_segment_in_node(const LoggpModel *model, gint64 bytes);

static inline double loggp_rendezvous_overhead(const LoggpModel *model)
{
    return node_get(&model->effects.node, NODE_RENDEZVOUS_OVERHEAD, 0);
}

/* On an idle link: from leaving to the first byte's arrival, and from there to the last byte's. */
double loggp_latency(const LoggpLink *link, const LoggpSegment *segment);
double loggp_transfer(const LoggpSegment *segment, double bytes);

/* One message on an idle link whose receive is posted, from the send call to the receive's return.
 * `blocking` chooses between the two send overheads. */
double loggp_message_time(const LoggpModel *model, const LoggpLink *link, double bytes,
                          gboolean blocking);

/* What each further message adds: to different ranks, and to the same one. */
double loggp_sender_gap(const LoggpLink *link, double bytes, gboolean blocking);
double loggp_message_gap(const LoggpLink *link, double bytes, gboolean blocking);

/* The document has "format", "format_version" and the parameters. `fit` adds "fit". */
JsonObject *loggp_model_to_json(const LoggpModel *model);
gboolean loggp_model_from_json(JsonObject *document, LoggpModel *model, GError **error);

/* The document in a file, checked. */
JsonObject *loggp_document_read(const char *path, GError **error);

/* What `fit` had to say of where the model misleads, as a new array of strings. */
JsonArray *loggp_document_warnings(JsonObject *document);
