/* What an algorithm is called, takes, needs and costs. Needs no mpi.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "algorithms/base/collective.h"

typedef enum {
    COLL_PARAM_NUMBER,
    COLL_PARAM_BYTES,    /* takes K, M and G */
    COLL_PARAM_WORD,     /* its value is the index in `words` */
    COLL_PARAM_ALGORITHM /* an algorithm of the collective `inner` */
} CollParamKind;

/* The ranks that an inner algorithm runs on. */
typedef enum { COLL_ALL_RANKS, COLL_WITHIN_NODE, COLL_BETWEEN_NODES } CollScope;

typedef struct {
    const char *name;
    CollParamKind kind;
    const char *preset; /* the default, as a user would type it */
    const char *help;
    int64_t min, max;
    const char *const *words; /* ends with NULL */
    CollCollective inner;
    CollScope scope;
    bool follows; /* `preset` names an earlier parameter, whose algorithm is the default */
} CollParam;

typedef enum {
    COLL_NEEDS_COMMUTATIVE = 1 << 0,
    COLL_NEEDS_POWER_OF_TWO = 1 << 1,
    COLL_NEEDS_EVEN_RANKS = 1 << 2,
    COLL_NEEDS_TWO_RANKS = 1 << 3,
    COLL_NEEDS_EQUAL_BLOCKS = 1 << 4,
    COLL_NEEDS_INT_TOTAL = 1 << 5 /* all blocks together hold at most INT_MAX elements */
} CollRestriction;

/* All that decides whether an algorithm applies and what it costs. */
typedef struct {
    int ranks;
    int64_t count; /* with unequal blocks, the largest */
    int64_t element_bytes;
    bool commutative;
    bool equal_blocks;
    int nodes; /* 0 stands for one rank a node */
} CollShape;

/* A network without contention, in any one unit of time. */
typedef struct CollMachine CollMachine;
struct CollMachine {
    double (*message)(const CollMachine *machine, double bytes); /* T(m): one message, end to end */
    double (*gap)(const CollMachine *machine, double bytes); /* g(m): each further one on a link */
    double reduce_per_byte;
    double copy_per_byte;
    const void *data;
    /* g(m) when the messages go to different ranks, whose overheads then overlap. NULL: `gap`. */
    double (*fan_out_gap)(const CollMachine *machine, double bytes);
};

typedef struct {
    double time;
    /* Equal to the simulated time on serial links with eager sends, one rank a node, root 0 and
     * separate buffers. Otherwise an estimate. */
    bool exact;
} CollCost;

enum { COLL_MAX_PARAMS = 8 };

typedef struct CollCall CollCall;
typedef struct CollChoice CollChoice;
typedef struct CollContext CollContext;
typedef struct CollCostArgs CollCostArgs;
typedef struct CollTreePlan CollTreePlan;

typedef struct {
    CollCollective collective;
    const char *name;
    const char *summary;
    const CollParam *params[COLL_MAX_PARAMS + 1]; /* ends with NULL */
    unsigned restrictions;                        /* of CollRestriction */
    bool logarithmic;         /* unsegmented, no rank handles more than O(log P) messages */
    const char *cost_formula; /* in the notation of coll_cost_legend */
    /* Call these through coll_choice_cost() and coll_run(), which deal with a single rank and
     * with a count of 0. */
    CollCost (*cost)(const CollChoice *choice, const CollCostArgs *args);
    void (*run)(const CollContext *ctx, const CollChoice *choice, const CollCall *call);
    CollTreePlan (*tree)(int ranks, int width); /* the shape, for those of phases/plain_tree.h */
} CollAlgorithm;

/* Whether it runs other algorithms. */
static inline bool coll_is_composite(const CollAlgorithm *algorithm)
{
    for (int i = 0; algorithm->params[i]; i++)
        if (algorithm->params[i]->kind == COLL_PARAM_ALGORITHM)
            return true;
    return false;
}

/* An algorithm with a value for each parameter, in the order of its `params`. */
struct CollChoice {
    const CollAlgorithm *algorithm;
    int64_t values[COLL_MAX_PARAMS];
    CollChoice *inner[COLL_MAX_PARAMS];
};
