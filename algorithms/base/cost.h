/* The terms that closed-form costs are written in. Lengths are in elements. */
#pragma once

#include "algorithms/base/descriptor.h"
#include "algorithms/patterns/arithmetic.h"

/* A call of at least two ranks and, except for a barrier, one element. */
struct CollCostArgs {
    int ranks;
    int64_t count;
    int64_t element_bytes;
    bool commutative;
    const CollMachine *machine;
    int nodes;
};

/* T(m) */
static inline double cost_message(const CollCostArgs *p, double elements)
{
    return p->machine->message(p->machine, elements * (double)p->element_bytes);
}

/* g(m) */
static inline double cost_gap(const CollCostArgs *p, double elements)
{
    return p->machine->gap(p->machine, elements * (double)p->element_bytes);
}

/* g(m) at a rank that only sends */
static inline double cost_fan_out_gap(const CollCostArgs *p, double elements)
{
    if (!p->machine->fan_out_gap)
        return cost_gap(p, elements);
    return p->machine->fan_out_gap(p->machine, elements * (double)p->element_bytes);
}

/* R(m) */
static inline double cost_reduce(const CollCostArgs *p, double elements)
{
    return p->machine->reduce_per_byte * elements * (double)p->element_bytes;
}

/* C(m) */
static inline double cost_copy(const CollCostArgs *p, double elements)
{
    return p->machine->copy_per_byte * elements * (double)p->element_bytes;
}

/* Several messages through one link, until the last has arrived. */
static inline double cost_back_to_back(const CollCostArgs *p, double messages, double elements)
{
    return cost_message(p, elements) + (messages - 1) * cost_gap(p, elements);
}

/* One message each to several ranks that only receive. */
static inline double cost_fan_out(const CollCostArgs *p, double messages, double elements)
{
    return cost_message(p, elements) + (messages - 1) * cost_fan_out_gap(p, elements);
}

static inline double cost_longer(double a, double b)
{
    return a > b ? a : b;
}

static inline CollCost cost_exact(double time)
{
    return (CollCost){time, true};
}

static inline CollCost cost_estimate(double time)
{
    return (CollCost){time, false};
}

/* For phases of which the second starts where and when the first one ends. */
static inline CollCost cost_then(CollCost first, CollCost second)
{
    return (CollCost){first.time + second.time, first.exact && second.exact};
}

/* The cost of another algorithm on the same ranks, with `count` elements. */
CollCost cost_inner(const CollCostArgs *p, const CollChoice *choice, int64_t count);

/* The ranks in a node, if all nodes are as full. */
static inline int cost_ppn(const CollCostArgs *p)
{
    return (int)coll_ceil_div(p->ranks, p->nodes);
}

/* The same as cost_inner() on a group of `ranks` ranks, which knows no nodes. */
double cost_on_group(const CollCostArgs *p, int ranks, const CollChoice *choice, int64_t count);

/* T(m/2) + T(m/4) + ... + T(m/ranks), for a power of two: halving, or doubling read backwards. */
double cost_halving(const CollCostArgs *p, int ranks, double elements);

/* A copy of the own block, and P-1 exchanges of one block: in turn, or all at once. */
CollCost cost_block_by_block(const CollChoice *choice, const CollCostArgs *p);
CollCost cost_all_blocks_at_once(const CollChoice *choice, const CollCostArgs *p);
