/* Real MPI libraries: which algorithms each version has, what its tuning file can ask for, and what
 * it then runs. Collectives and algorithms are text, as `collsim run` takes them; give algorithms
 * in their shortest form, with defaults left out. */
#pragma once

#include "models/table/table.h"

typedef enum { LIBRARY_OPEN_MPI, LIBRARY_MPICH, LIBRARY_UCC } LibraryFamily;

typedef struct {
    const char *name;  /* openmpi-4.1 */
    const char *title; /* Open MPI 4.1 */
    LibraryFamily family;
    int version;       /* 41 */
    gboolean observed; /* what collsim says of it was held against a running copy */
    /* Without its compositions: Open MPI with han off, or MPICH without its device layer. */
    gboolean flat;
} Library;

/* Ends with NULL. */
extern const char *const library_names[];

/* Takes one of library_names, or a release as people write it: "Open MPI 4.1.4", "ompi-v5.0.3".
 * With "-tuned" after Open MPI or "-flat" after MPICH, the flat one. NULL if it is none of these.
 */
const Library *library_find(const char *name);

/* How a call's ranks lie on nodes. All zeros stand for one rank a node. */
typedef struct {
    int nodes;
    int ppn;              /* of the fullest node */
    gboolean unequal;     /* some node holds fewer */
    gboolean interleaved; /* some node's ranks are not consecutive */
} LibraryNodes;

/* At most `ppn` ranks on each of the fewest nodes that hold them. */
LibraryNodes library_nodes(int ranks, int ppn, gboolean cyclic);

/* The application's communicator, or one that a two-level algorithm makes of it. */
typedef enum { COMM_WHOLE, COMM_NODE, COMM_LEADERS } LibraryLevel;

typedef struct {
    const char *collective;
    int ranks;
    gint64 count;
    int element_bytes;
    gboolean commutative;
    LibraryNodes nodes;
    LibraryLevel level;
    gboolean in_place; /* told of an alltoallv only */
} LibraryCall;

/* The algorithms that the tuning file can ask for and collsim can simulate, with their parameters
 * at the defaults. Composites come without inner algorithms. Empty if the library offers no choice
 * for `collective`. */
GStrv library_candidates(const Library *library, const char *collective);

/* A library decides in two layers. The upper one, Open MPI's han or MPICH's device, runs a
 * composition of steps within and between nodes, or passes the call on. The flat one, coll/tuned or
 * MPICH's main tree, decides those calls and the steps. The candidates above are the flat layer's;
 * these are the compositions, as collsim text. */
GStrv library_compositions(const Library *library, const char *collective);

/* In place of a composition's name: the flat layer gets the call. */
#define LIBRARY_FLAT "flat"

/* Whether the tuning file can ask for `algorithm` with these parameter values. */
gboolean library_can_express(const Library *library, const char *collective, const char *algorithm);

/* The parameter of `algorithm` that has one value for a whole job, or NULL. */
const char *library_job_parameter(const Library *library, const char *collective,
                                  const char *algorithm);

/* FALSE if the file must give all sizes one algorithm at a rank count. */
gboolean library_rules_see_size(const Library *library, const char *collective);

/* Legal calls that a library's default gets right, and that some of its algorithms do not. */
typedef enum {
    HAZARD_NONCOMMUTATIVE = 1 << 0,
    HAZARD_MIXED_TYPES = 1 << 1, /* the same data is described with different datatypes */
    HAZARD_ALL = HAZARD_NONCOMMUTATIVE | HAZARD_MIXED_TYPES, /* that a user can rule out */
    HAZARD_FAULT = 1 << 2                                    /* see faults.h */
} Hazards;

/* The hazards that the user has ruled out, by --assume-commutative and --assume-uniform-types. */
Hazards hazards_assumed(gboolean commutative, gboolean uniform_types);

/* The calls that go wrong if a tuning file names `algorithm` for up to `ranks` ranks, while the
 * rules of its inner calls are safe. */
Hazards library_hazards(const Library *library, const char *collective, const char *algorithm,
                        int ranks);

/* A library under a tuning file. With only `library` set, it runs on its defaults. */
typedef struct {
    const Library *library;
    /* What the file asks for: an algorithm, or TABLE_LIBRARY_DEFAULT or NULL for none. It is also
     * asked about each step of a composition that a rule would reach, with that step's level,
     * ranks and count; only a flat algorithm counts then. The text is borrowed. */
    const char *(*ask)(const LibraryCall *call, gconstpointer data);
    gconstpointer data;
    int bcast_radix; /* Open MPI: the radix wherever knomial bcast runs; 0 leaves each as asked */
    int ppn;         /* if not 0, the ranks a node of a call that does not give its nodes */
    /* Where the upper layer has a file of its own: the library's name of a composition,
     * LIBRARY_FLAT, or NULL for its default. `ask` then speaks only for the flat layer. Without
     * this, an algorithm that `ask` names takes the whole call from the upper layer. */
    const char *(*ask_composition)(const LibraryCall *call, gconstpointer data);
} LibraryJob;

/* A job that follows `table`, which may be unfinished: collectives it lacks run on defaults. */
LibraryJob library_job_for_table(const Library *library, const Table *table);

/* What really runs when the file asks for `algorithm`: a flat one, a composition,
 * TABLE_LIBRARY_DEFAULT for the default of both layers, LIBRARY_FLAT for whatever the job's flat
 * layer does, or NULL to ask the job. Follows redirects, and names a composite's inner algorithms
 * as the job would choose them. NULL if the library would refuse the call, has no such algorithm,
 * or runs something that collsim cannot simulate. */
char *library_resolve(const LibraryJob *job, const LibraryCall *call, const char *algorithm);

/* Where the result of library_resolve() differs from what the library does: a sentence, or NULL. */
char *library_left_out(const LibraryJob *job, const LibraryCall *call, const char *algorithm);
