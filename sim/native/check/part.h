/* One rank's part in a call: its arguments, and what its buffers hold before and after, by the MPI
 * standard. The ranks and the printed programs both work from this. */
#pragma once

#include "sim/native/check/call.h"

/* Untouched bytes before and after the elements of each buffer. */
enum { GUARD_BYTES = 2048 };

/* How often a call is made in a row, with new data each time and no waiting in between. Damage to
 * the library's heap may need several calls to show. */
enum { ROUNDS_IN_SWEEP = 2, ROUNDS_OF_SUSPECT = 12 };

/* How long the late rank of a barrier listens for one that has left already. */
#define LATE_SECONDS 0.02

typedef enum { SIDE_SEND, SIDE_RECV, N_SIDES } SideName;

typedef struct {
    int type;             /* in live_types */
    gboolean in_place;    /* MPI_IN_PLACE stands for the buffer */
    gboolean nonsense;    /* MPI ignores the side, and gets NULL, -1 and MPI_DATATYPE_NULL */
    int count;            /* of the rank's own block */
    int *counts, *displs; /* by rank */
    gint64 bytes;         /* of the buffer, with its guards */
} Side;

typedef enum { RUN_INPUT, RUN_RESULT, RUN_UNDEFINED } RunKind;

/* A run of words. It holds block `block` of the ranks from `first` to `last`, reduced in order. */
typedef struct {
    RunKind kind;
    SideName side;
    gint64 start, length;
    int first, last, block;
} WordRun;

typedef struct {
    Side sides[N_SIDES];
    GArray *runs; /* of WordRun; the inputs come first */
} Part;

Part part_of(const LiveCall *call, int rank);
void part_clear(Part *part);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Part, part_clear)

/* No buffer of the call is larger. */
gint64 part_largest_buffer(const LiveCall *call);

/* Inputs stay below this, so that built-in sums are exact. 0 sets no limit. */
guint64 part_value_limit(const LiveCall *call);
