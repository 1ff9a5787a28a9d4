/* Moving a vector down or up any tree, in a pipeline of segments. */
#pragma once

#include "algorithms/base/algorithm.h"
#include "algorithms/patterns/tree.h"

typedef enum {
    COLL_CHILDREN_AT_ONCE, /* non-blocking sends, then one wait */
    COLL_CHILDREN_IN_TURN  /* blocking sends; a leaf posts no receive ahead */
} CollForwarding;

/* From the top of the tree to everyone, `segment` elements at a time. The receive of the next
 * segment is posted before this one is waited for. */
void coll_tree_bcast(const CollContext *ctx, const CollTree *tree, void *buffer, int64_t count,
                     int64_t segment, CollForwarding forwarding);

/* To `output` at the top of the tree, where it may be `input`. Two receives are in flight. With a
 * non-commutative operation each child's operand goes before all that its parent has so far. */
void coll_tree_reduce(const CollContext *ctx, const CollTree *tree, const void *input, void *output,
                      int64_t count, int64_t segment);

/* What decides the time of a tree. */
typedef struct {
    int hops;     /* on the slowest path */
    int siblings; /* served before it, added up along that path */
    int widest;   /* the most children of any rank */
    bool exact;   /* for one segment */
} CollTreeProfile;

CollTreeProfile coll_profile_chains(int ranks, int chains);
CollTreeProfile coll_profile_binary(int ranks);
CollTreeProfile coll_profile_binomial(int ranks);
CollTreeProfile coll_profile_knomial(int ranks, int radix);

CollCost cost_tree_bcast(const CollCostArgs *p, CollTreeProfile tree, int64_t segment_bytes);
CollCost cost_tree_reduce(const CollCostArgs *p, CollTreeProfile tree, int64_t segment_bytes);
