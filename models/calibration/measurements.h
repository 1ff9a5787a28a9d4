/* What was measured on a real machine, from the files that benchmarks write. */
#pragma once

#include "models/calibration/piecewise.h"
#include "models/calibration/run_facts.h"

/* In seconds. Less is as good as none. */
#define MEASUREMENTS_LEAST_TIME 1e-12

typedef enum {
    PAIR_PINGPONG, /* one message at a time, there and back */
    PAIR_STREAM,   /* a window of messages one way, and an empty reply */
    PAIR_EXCHANGE, /* a window of messages each way at once */
    N_PAIR_KINDS
} PairKind;

/* The nearest thing that the two ranks of a pair share. */
typedef enum { LEVEL_SOCKET, LEVEL_NODE, LEVEL_NETWORK, N_LEVELS } PairLevel;

extern const char *const pair_kind_names[N_PAIR_KINDS + 1];
extern const char *const pair_level_names[N_LEVELS + 1];

/* Pairs of ranks that do the same at once. Over the network they all join the same two nodes. */
typedef struct {
    PairKind kind;
    PairLevel level;
    int pairs;
    int window; /* messages that a rank has under way; 1 for a ping-pong */
    double bytes;
    /* For one message of one pair: half a round trip, or a window's time over its messages in one
     * direction. So all pairs together move pairs * bytes / seconds in each direction in use. */
    double seconds;
} MeasuredPair;

typedef enum { MEMORY_COPY, MEMORY_REDUCE, N_MEMORY_KINDS } MemoryKind;

/* Cores of one node that do the same at once, each on arrays of its own. */
typedef struct {
    MemoryKind kind;
    int cores;
    double bytes; /* of one array of one core */
    double rate;  /* bytes of one array a second, of all cores together: half of STREAM's Copy */
} MeasuredMemory;

/* How a benchmark times a collective. With none, from a common start to the last return. */
typedef enum { METHOD_NONE, METHOD_OSU, METHOD_IMB, METHOD_PICO, N_METHODS } TimingMethod;

extern const char *const timing_method_names[N_METHODS + 1];

/* The rows of one pair or one core, as curves. Each is a GArray of Sample, in seconds. */
typedef enum {
    SERIES_BETWEEN,  /* ping-pong between two nodes, one way */
    SERIES_WITHIN,   /* the same within a node */
    SERIES_STREAM,   /* each of many messages sent back to back between two nodes */
    SERIES_EXCHANGE, /* two nodes sending to each other at once */
    SERIES_COPY,
    SERIES_REDUCE,
    N_SERIES
} Series;

extern const char *const series_titles[N_SERIES];

/* One timing of a collective. The strings are interned and not yet checked. */
typedef struct {
    const char *path;
    int line;
    const char *collective, *algorithm;
    const char *type;                  /* NULL if the file names none */
    const char *library;               /* as free text; NULL if the file names none */
    const char *system, *run, *engine; /* empty if the file names none */
    const char *conditions;            /* how else it was run, as "root=0 in_place=false" */
    const char *placement;             /* NULL if the row does not say */
    int ranks, root;
    int ranks_per_node; /* 0 if the row does not say */
    gboolean in_place;
    TimingMethod method;
    gint64 bytes, count;   /* -1 for the one that the file may lack */
    gboolean whole_vector; /* `bytes` counts all ranks' blocks, not one */
    double seconds;        /* zero for a call that had nothing to do */
} MeasuredCall;

typedef struct {
    GArray *series[N_SERIES];
    GArray *pairs;       /* of MeasuredPair */
    GArray *memory;      /* of MeasuredMemory */
    GArray *calls;       /* of MeasuredCall */
    GPtrArray *warnings; /* for the user; the fit adds its own */
} Measurements;

Measurements *measurements_new(void);
void measurements_free(Measurements *measurements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurements, measurements_free)

typedef struct {
    GStrv selections; /* "column=value" or "column!=value", for tables; may be NULL */
    RunFacts facts;
    gboolean needs_calls; /* so a file whose collectives lack a fact is refused, pairs or not */
} MeasurementOptions;

/* Adds the output of OSU's or Intel's MPI benchmarks or of STREAM, or a table: of pairs, from
 * collsim-bench, or of collectives' times. `argument` is as for run_facts_split(). */
gboolean measurements_read(Measurements *measurements, const char *argument,
                           const MeasurementOptions *options, GError **error);

void measurements_warn(Measurements *measurements, const char *format, ...) G_GNUC_PRINTF(2, 3);
void measurements_warn_once(Measurements *measurements, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
void measurements_warn_no_time(Measurements *measurements, const char *path, int line);
