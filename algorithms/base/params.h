/* Parameters that several algorithms share. A preset is written as coll_choice_format() would. */
#pragma once

#include "algorithms/base/descriptor.h"

extern const CollParam coll_param_segment;
extern const CollParam coll_param_fanout;
extern const CollParam coll_param_radix;
extern const CollParam coll_param_radix_2; /* the same with a preset of 2 */

extern const CollParam coll_param_allreduce;
extern const CollParam coll_param_bcast;
extern const CollParam coll_param_exscan;
extern const CollParam coll_param_reduce;

#define COLL_NUMBER_PARAM(key, value, lowest, text)                                                \
    {                                                                                              \
        .name = (key), .kind = COLL_PARAM_NUMBER, .preset = #value, .help = (text),                \
        .min = (lowest), .max = INT32_MAX                                                          \
    }

#define COLL_INNER_PARAM(key, collective, algorithm)                                               \
    {                                                                                              \
        .name = #key, .kind = COLL_PARAM_ALGORITHM, .preset = (algorithm),                         \
        .help = "the inner " #key " algorithm", .inner = (collective)                              \
    }
