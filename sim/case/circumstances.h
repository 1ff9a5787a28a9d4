/* What `check` varies around a call that changes nothing in its result. Value 0 is the plain one.
 */
#pragma once

#include "sim/case/layout.h"

/* Who describes the data with the other type, which has the signature of the case's. A spaced type
 * has wider gaps. A grouped one has several elements in one, and so goes with a smaller count. */
typedef enum {
    LAYOUTS_SAME,
    LAYOUTS_SPACED_SEND,
    LAYOUTS_SPACED_RECEIVE,
    LAYOUTS_SPACED_RANKS, /* the odd ones */
    LAYOUTS_GROUPED_SEND,
    LAYOUTS_GROUPED_RECEIVE,
    LAYOUTS_GROUPED_RANKS
} CaseLayouts;

/* The arguments that MPI ignores. Plain ones are valid, except beside MPI_IN_PLACE. No sweep has
 * the last, where those repeat the other buffer's; it is for asking what a function supports. */
typedef enum { IGNORED_PLAIN, IGNORED_NULL, IGNORED_NONSENSE, IGNORED_REPEATED } CaseIgnored;

/* Whether another call comes just before: an equal one, or one with another count and root. */
typedef enum { CALLS_SINGLE, CALLS_REPEATED, CALLS_VARIED } CaseCalls;

/* The other communicator numbers the ranks backwards. Except on SMPI, the world also has one
 * process more. */
typedef enum { COMM_WORLD, COMM_OTHER } CaseComm;

typedef struct {
    const char *name; /* of the option and of the key in results */
    const char *noun; /* follows a value in a sentence */
    const char *const *values;
} CircumstanceInfo;

extern const CircumstanceInfo circumstances[N_CIRCUMSTANCES];

/* A bit for each value that makes a difference to the call, and for the plain one. */
unsigned circumstance_values(Circumstance which, const Case *call);

/* Makes those plain that make no difference. */
void circumstances_trim(Case *call);

gboolean circumstances_are_plain(const Case *call);

/* Whether it runs from the arguments of the MPI function. A built-in then goes through the layer
 * that the native library uses, which moves data as words of up to 8 bytes. */
gboolean circumstances_need_arguments(const Case *call);

/* The call that comes before, if there is one. */
gboolean circumstances_earlier_call(const Case *call, Case *earlier);

/* Whether one rank declines the whole case by an error before it communicates. Where ranks see
 * different types, or may be in different calls, not all can be expected to. */
gboolean circumstances_allow_lone_decline(const Case *call, gboolean in_earlier_call);

/* Whether it also declines by giving up, as when it asserts that all types are alike. */
gboolean circumstances_allow_giving_up(const Case *call);

/* The other type is `group` elements of this layout in a row. */
typedef struct {
    CaseTypeInfo element;
    int group;
} OtherType;

OtherType circumstances_other_type(const Case *call);
gboolean circumstances_has_other_type(const Case *call, int rank, BufferRole role);
