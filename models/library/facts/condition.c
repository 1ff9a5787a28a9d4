#include "models/library/facts/algorithm.h"

static const char *const texts[N_LIBRARY_CONDITIONS] = {
    [WHEN_ALWAYS] = "every call",
    [WHEN_COMMUTATIVE] = "a commutative operation",
    [WHEN_NONCOMMUTATIVE] = "a non-commutative operation",
    [WHEN_USER_OPERATION] = "a user-defined operation",
    [WHEN_IN_PLACE] = "MPI_IN_PLACE",
    [WHEN_NOT_IN_PLACE] = "separate buffers",
    [WHEN_UNEQUAL_BLOCKS] = "unequal blocks",
    [WHEN_NOT_POWER_OF_TWO] = "ranks that are no power of two",
    [WHEN_ODD_RANKS] = "an odd number of ranks",
    [WHEN_OVER_TWO_RANKS] = "more than two ranks",
    [WHEN_ONE_RANK_A_NODE] = "one rank a node",
    [WHEN_ONE_NODE] = "a single node",
    [WHEN_UNEQUAL_NODES] = "unequal nodes",
    [WHEN_INTERLEAVED_NODES] = "nodes whose ranks are not consecutive",
    [WHEN_COUNT_BELOW_RANKS] = "fewer elements than ranks",
    [WHEN_COUNT_BELOW_POWER] = "fewer elements than the largest power of two in the ranks",
    [WHEN_COUNT_BELOW_RADIX] = "too few elements to split by the radix",
    [WHEN_COUNT_INDIVISIBLE] = "a count that the ranks do not divide",
    [WHEN_BLOCK_BELOW_SEGMENT] = "no segments or less than one a rank",
    [WHEN_HALF_BELOW_SEGMENT] = "less than an element or a segment in each half",
    [WHEN_TOTAL_OVER_INT] = "more than INT_MAX elements in all",
    [WHEN_LONG_BROADCAST] = "12K or more on 8 ranks or more",
    [WHEN_LONG_EXCHANGE] = "over 66000 bytes in all on over 32 ranks",
};

const char *library_condition_text(LibraryCondition condition)
{
    return texts[condition];
}

gint64 library_segment_elements(const LibraryCall *call, gint64 segment_bytes)
{
    gint64 element = call->element_bytes;
    if (segment_bytes < element || segment_bytes >= call->count * element)
        return call->count;
    return (segment_bytes + (element - 1) / 2) / element;
}

gboolean library_condition_holds(LibraryCondition condition, const LibraryCall *call, gint64 value)
{
    gint64 bytes = call->count * call->element_bytes, radix = CLAMP(value, 1, call->ranks);
    gint64 power = (gint64)1 << (g_bit_storage(call->ranks) - 1);
    switch (condition) {
    case WHEN_ALWAYS:
        return TRUE;
    case WHEN_IN_PLACE:
        return call->in_place;
    case WHEN_NOT_IN_PLACE:
        return !call->in_place;
    case WHEN_COMMUTATIVE:
        return call->commutative;
    case WHEN_NONCOMMUTATIVE:
    case WHEN_USER_OPERATION:
        return !call->commutative;
    case WHEN_NOT_POWER_OF_TWO:
        return call->ranks != power;
    case WHEN_ODD_RANKS:
        return call->ranks % 2 == 1;
    case WHEN_OVER_TWO_RANKS:
        return call->ranks > 2;
    case WHEN_ONE_RANK_A_NODE:
        return call->nodes.ppn <= 1 || call->level != COMM_WHOLE;
    case WHEN_ONE_NODE:
        return call->nodes.nodes == 1;
    case WHEN_UNEQUAL_NODES:
        return call->nodes.unequal;
    case WHEN_INTERLEAVED_NODES:
        return call->nodes.interleaved;
    case WHEN_COUNT_BELOW_RANKS:
        return call->count < call->ranks;
    case WHEN_COUNT_BELOW_POWER:
        return call->count < power;
    case WHEN_COUNT_BELOW_RADIX:
        return MAX(1, (call->count + radix - 1) / radix) * (radix - 1) > call->count;
    case WHEN_COUNT_INDIVISIBLE:
        return call->count % call->ranks != 0;
    case WHEN_BLOCK_BELOW_SEGMENT:
        return call->count < call->ranks * library_segment_elements(call, value);
    case WHEN_HALF_BELOW_SEGMENT:
        return call->count < 2 || value > call->count / 2 * call->element_bytes;
    case WHEN_TOTAL_OVER_INT:
        return call->count > G_MAXINT / call->ranks;
    case WHEN_LONG_BROADCAST:
        return call->ranks >= 8 && bytes >= 12288;
    case WHEN_LONG_EXCHANGE:
        return call->ranks > 32 && bytes * call->ranks > 66000;
    default:
        return FALSE;
    }
}
