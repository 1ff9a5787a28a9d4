/* What was measured on a real machine, from the files that benchmarks write. */
#pragma once

#include "models/calibration/piecewise.h"

/* In seconds. Less is as good as none. */
#define MEASUREMENTS_LEAST_TIME 1e-12

/* Each is a GArray of Sample, in seconds. */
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
    const char *system, *run, *engine; /* empty if the file names none */
    const char *conditions;            /* how else it was run, as "root=0 in_place=false" */
    const char *placement;             /* NULL if the row does not say */
    int ranks, root;
    int ranks_per_node; /* 0 if the row does not say */
    gboolean in_place;
    gint64 bytes, count;   /* -1 for the one that the file may lack */
    gboolean whole_vector; /* `bytes` counts all ranks' blocks, not one */
    double seconds;        /* zero for a call that had nothing to do */
} MeasuredCall;

typedef struct {
    GArray *series[N_SERIES];
    GArray *calls;       /* of MeasuredCall */
    GPtrArray *warnings; /* for the user; the fit adds its own */
} Measurements;

Measurements *measurements_new(void);
void measurements_free(Measurements *measurements);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurements, measurements_free)

typedef struct {
    gboolean within_node; /* the file's ping-pong was between two ranks of one node */
    GStrv selections;     /* "column=value" or "column!=value", for tables; may be NULL */
} MeasurementOptions;

/* Adds the output of osu_latency, osu_bw or IMB-MPI1, or a table: of sizes and times, from
 * collsim-bench, or of collectives' times. */
gboolean measurements_read(Measurements *measurements, const char *path,
                           const MeasurementOptions *options, GError **error);

void measurements_warn(Measurements *measurements, const char *format, ...) G_GNUC_PRINTF(2, 3);
void measurements_warn_no_time(Measurements *measurements, const char *path, int line);
