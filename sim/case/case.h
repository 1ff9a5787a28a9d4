/* One call of one algorithm: all that an engine needs besides the machine. */
#pragma once

#include "algorithms/catalog.h"
#include "models/calibration/measurements.h"
#include "sim/support/codec.h"

enum { CASE_MAX_RANKS = 1 << 22 };

typedef enum {
    CASE_TYPE_CHAR,
    CASE_TYPE_SHORT,
    CASE_TYPE_INT,
    CASE_TYPE_LONG,
    CASE_TYPE_FLOAT,
    CASE_TYPE_DOUBLE,
    CASE_TYPE_PADDED,  /* data, then a gap; needs a user-defined operation */
    CASE_TYPE_SHIFTED, /* a gap on both sides of the data */
    CASE_TYPE_PAIR,    /* MPI_DOUBLE_INT */
    CASE_N_TYPES
} CaseType;

typedef struct {
    const char *name;
    int size;   /* bytes of data in one element */
    int extent; /* bytes from one element to the next */
    int offset; /* where an element's data starts */
} CaseTypeInfo;

extern const CaseTypeInfo case_types[CASE_N_TYPES];

/* See operations.h. */
typedef enum {
    CASE_OP_SUM,
    CASE_OP_NONCOMMUTATIVE,
    CASE_OP_PROD,
    CASE_OP_MAX,
    CASE_OP_MIN,
    CASE_OP_BAND,
    CASE_OP_MAXLOC,
    CASE_OP_COMMUTATIVE, /* a user's, and no sum */
    CASE_N_OPS
} CaseOp;

/* How the blocks of reduce_scatter and the v collectives follow from the count; see blocks.h. */
typedef enum {
    CASE_BLOCKS_EQUAL,
    CASE_BLOCKS_UNEVEN,
    CASE_BLOCKS_SPARSE,
    CASE_N_PACKED_BLOCKS,                       /* the others need displacements */
    CASE_BLOCKS_STRIDED = CASE_N_PACKED_BLOCKS, /* equal, with gaps */
    CASE_BLOCKS_REVERSED,                       /* equal, the last rank's first */
    CASE_BLOCKS_GAPS,                           /* uneven, with gaps */
    CASE_BLOCKS_SHUFFLED,                       /* uneven or empty, with gaps and out of order */
    CASE_N_BLOCKS,
    CASE_BLOCKS_LISTED = CASE_N_BLOCKS /* as a file gave them; for timing only */
} CaseBlocks;

extern const char *const case_op_names[CASE_N_OPS + 1];
extern const char *const case_blocks_names[CASE_N_BLOCKS + 1];

typedef enum {
    PLACEMENT_BLOCK,
    PLACEMENT_CYCLIC,
    N_PLACEMENTS,
    PLACEMENT_SHUFFLED = N_PLACEMENTS, /* for `check` only */
    N_CHECKED_PLACEMENTS
} Placement;
extern const char *const checked_placement_names[N_CHECKED_PLACEMENTS + 1];
extern const char *const placement_names[N_PLACEMENTS + 1];

/* How ranks lie on nodes. Where the setup has a hostfile, its slots take the place of `ppn`. */
typedef struct {
    int ppn; /* ranks per node; 0 stands for 1 */
    Placement placement;
} Mapping;

extern const Codec mapping_codec;

/* How a benchmark would time the call. All zero for one call from a common start. */
typedef struct {
    TimingMethod method;
    const char *barrier; /* interned: the algorithm that runs before each repeat */
    int repeats;
} BenchmarkLoop;

/* See circumstances.h. */
typedef enum {
    CIRCUMSTANCE_LAYOUTS,
    CIRCUMSTANCE_IGNORED,
    CIRCUMSTANCE_CALLS,
    CIRCUMSTANCE_COMM,
    N_CIRCUMSTANCES
} Circumstance;

/* The highest tag of MPICH on some networks, which is the lowest such bound that we know of. */
enum { CASE_TAG_LIMIT = (1 << 17) - 1 };

/* A plain value: copy it freely. */
typedef struct {
    CollCollective collective;
    const char *algorithm; /* interned: a built-in with its parameters, or a loaded function */
    gboolean loaded;
    int ranks;
    gint64 count;
    CaseType type;
    int root;
    gboolean in_place;
    CaseOp op;
    CaseBlocks blocks;
    Mapping mapping;
    BenchmarkLoop loop;
    /* Interned, for CASE_BLOCKS_LISTED: each rank's count, in an alltoallv for each destination. */
    const char *listed_counts;
    /* Only `check` sets the rest, and its trials do not travel by the codec. */
    guint8 circumstances[N_CIRCUMSTANCES];
    int message_budget; /* for a large count that the sweep chose; else 0 */
    int tag_limit;      /* 0 stands for CASE_TAG_LIMIT */
} Case;

/* The --size of the case. */
gint64 case_bytes(const Case *call);

CollShape case_shape(const Case *call);

extern const Codec case_codec;

/* Names as users type them; an unknown one is answered with the nearest. */
gboolean case_parse_collective(const char *name, CollCollective *collective, GError **error);
gboolean case_parse_type(const char *name, CaseType *type, GError **error);
CollChoice *case_parse_algorithm(CollCollective collective, const char *text, GError **error);

/* The shortest spelling of a built-in algorithm, interned. */
const char *case_canonical_algorithm(CollCollective collective, const char *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CollChoice, coll_choice_free)
