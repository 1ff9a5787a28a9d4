/* The search space: algorithms and parameter values, derived from the catalogue's descriptors. */
#pragma once

#include "models/library/facts/library.h"
#include "sim/case/case.h"

enum { SPACE_DEFAULT_MAX_SEGMENTS = 256 };

/* An application's calls with an operation that does not commute. */
typedef struct {
    gboolean are_all, are_some;
    gint64 least_count, most_count; /* the sampled ones that enclose some */
} OrderedCalls;

typedef enum { CANDIDATE_BUILT_IN, CANDIDATE_LOADED, CANDIDATE_DEFAULT } CandidateKind;

typedef struct {
    const char *text; /* interned, as a rule names it */
    CandidateKind kind;
    CollChoice *choice; /* of a built-in */
    gint64 segment;     /* the value of a size parameter that the search chose; else 0 */
    int changes;        /* parameters that are not at their defaults */
    gboolean ordered;   /* known to be right for a non-commutative operation */
    Hazards hazards;    /* the calls that go wrong if the library's tuning file names it */
} Candidate;

typedef struct {
    CollCollective collective;
    int element_bytes;
    const GArray *counts;       /* gint64, rising: the sampled ones */
    const Library *library;     /* or NULL */
    GStrv only;                 /* built-ins to the exclusion of all others; or NULL */
    GStrv loaded;               /* or NULL */
    const CollMachine *machine; /* picks the inner algorithms of composites; or NULL */
    int max_segments;
    gboolean default_parameters; /* no others are tried */
    int ppn;            /* 1 leaves two-level algorithms nothing to do; 0 if it is unknown */
    GHashTable *pinned; /* from a CollAlgorithm to the one value of its job-wide parameter */
} Space;

/* The candidates for up to `ranks` ranks. */
GPtrArray *space_candidates(const Space *space, int ranks);

/* The index of the candidate with this interned text, or -1. */
int space_find(const GPtrArray *candidates, const char *text);

/* Whether some tuning file of the library can ask for `choice`. */
gboolean space_library_offers(const Library *library, const CollChoice *choice);

/* Whether the search tries `candidate` on `shape`: a segment size must cut a message in two at
 * least, and the vector in no more than the space allows. */
gboolean space_covers(const Space *space, const Candidate *candidate, const CollShape *shape);

CollShape space_shape(const Space *space, int ranks, gint64 count);

/* The index of the parameter that the library sets once for a whole job, or -1. */
int space_job_parameter(const Space *space, const CollAlgorithm *algorithm);

/* Whether the candidate's restrictions allow every rank count of a range. None concerns the size.
 */
gboolean candidate_runs(const Candidate *candidate, int min_ranks, int max_ranks);

/* FALSE if the library's tuning file must give all sizes one algorithm. */
gboolean space_sees_size(const Space *space);
