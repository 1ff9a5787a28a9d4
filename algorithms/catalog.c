#include "algorithms/catalog.h"

#include <limits.h>

#include "algorithms/base/cost.h"

#define ALGORITHM(collective, name) extern const CollAlgorithm coll_##collective##_##name;
#include "algorithms/catalog.def"
#undef ALGORITHM

const CollAlgorithm *const coll_catalog[] = {
#define ALGORITHM(collective, name) &coll_##collective##_##name,
#include "algorithms/catalog.def" // NOLINT(readability-duplicate-include)
#undef ALGORITHM
    NULL};

const CollAlgorithm *coll_algorithm_find(CollCollective collective, const char *name)
{
    for (const CollAlgorithm *const *entry = coll_catalog; *entry; entry++)
        if ((*entry)->collective == collective && coll_same_name((*entry)->name, name))
            return *entry;
    return NULL;
}

const char *coll_restriction_text(CollRestriction restriction)
{
    switch (restriction) {
    case COLL_NEEDS_COMMUTATIVE:
        return "a commutative operation";
    case COLL_NEEDS_POWER_OF_TWO:
        return "a power-of-two number of ranks";
    case COLL_NEEDS_EVEN_RANKS:
        return "an even number of ranks";
    case COLL_NEEDS_TWO_RANKS:
        return "exactly two ranks";
    case COLL_NEEDS_EQUAL_BLOCKS:
        return "equal blocks";
    case COLL_NEEDS_INT_TOTAL:
        return "at most 2147483647 elements in all blocks together";
    }
    return NULL;
}

unsigned coll_choice_restrictions(const CollChoice *choice)
{
    unsigned restrictions = choice->algorithm->restrictions;
    for (int i = 0; i < COLL_MAX_PARAMS; i++)
        if (choice->inner[i])
            restrictions |= coll_choice_restrictions(choice->inner[i]);
    return restrictions;
}

static unsigned restrictions_broken_by(const CollShape *shape)
{
    return (shape->commutative ? 0 : COLL_NEEDS_COMMUTATIVE) |
           (shape->ranks & (shape->ranks - 1) ? COLL_NEEDS_POWER_OF_TWO : 0) |
           (shape->ranks % 2 ? COLL_NEEDS_EVEN_RANKS : 0) |
           (shape->ranks != 2 ? COLL_NEEDS_TWO_RANKS : 0) |
           (shape->equal_blocks ? 0 : COLL_NEEDS_EQUAL_BLOCKS) |
           (shape->count * shape->ranks > INT_MAX ? COLL_NEEDS_INT_TOTAL : 0);
}

static int nodes_of(const CollShape *shape)
{
    return shape->nodes > 0 ? shape->nodes : shape->ranks;
}

/* Nodes may differ in size, and a part of the vector is no longer in equal blocks. */
static const char *unmet_by_inner(const CollParam *param, const CollChoice *inner,
                                  const CollShape *shape)
{
    if (param->scope == COLL_ALL_RANKS)
        return coll_choice_unmet(inner, shape);
    unsigned needs = coll_choice_restrictions(inner);
    if (!shape->commutative && needs & COLL_NEEDS_COMMUTATIVE)
        return coll_restriction_text(COLL_NEEDS_COMMUTATIVE);
    if (param->scope == COLL_WITHIN_NODE)
        return needs & ~(unsigned)COLL_NEEDS_COMMUTATIVE
                   ? "an inner algorithm that suits a node of any size"
                   : NULL;
    CollShape leaders = *shape;
    leaders.ranks = leaders.nodes = nodes_of(shape);
    return leaders.ranks > 1 && coll_choice_unmet(inner, &leaders)
               ? "an inner algorithm that suits the number of nodes"
               : NULL;
}

const char *coll_choice_unmet(const CollChoice *choice, const CollShape *shape)
{
    unsigned unmet = choice->algorithm->restrictions & restrictions_broken_by(shape);
    const char *text = unmet ? coll_restriction_text((CollRestriction)(unmet & -unmet)) : NULL;
    for (int i = 0; !text && i < COLL_MAX_PARAMS; i++)
        if (choice->inner[i])
            text = unmet_by_inner(choice->algorithm->params[i], choice->inner[i], shape);
    return text;
}

CollCost coll_choice_cost(const CollChoice *choice, const CollShape *shape,
                          const CollMachine *machine)
{
    CollCostArgs args = {shape->ranks,       shape->count, shape->element_bytes,
                         shape->commutative, machine,      nodes_of(shape)};
    CollCost cost = cost_inner(&args, choice, shape->count);
    /* The formulas take it that a link is free again by the time its message has arrived. */
    bool links_keep_up = cost_gap(&args, 0) <= cost_message(&args, 0);
    cost.exact = cost.exact && links_keep_up && shape->equal_blocks && shape->commutative;
    return cost;
}

const char coll_cost_legend[] =
    "P: ranks. Q: the largest power of two up to P. lg: log2. n: the bytes of --size.\n"
    "T(m): one message of m bytes, end to end. g(m): each further one on the same link.\n"
    "R(m), C(m): reducing and copying m bytes. k: the radix or fan-out. S segments of s bytes.\n"
    "[...]: only if P is not a power of two. A collective's name: that inner algorithm's cost.\n"
    "N: nodes. p: ranks in a node. L: leaders in a node.\n";
