/* One call that `collsim-bench check` makes on the installed library. */
#pragma once

#include "sim/case/case.h"

/* What sets a call apart, besides its count. The value 0 of each is the plainest. */
typedef enum {
    TRAIT_TYPE,
    TRAIT_OP,
    TRAIT_MIX,
    TRAIT_BLOCKS,
    TRAIT_IN_PLACE,
    TRAIT_ROOT,
    TRAIT_NONSENSE, /* in the arguments that MPI ignores */
    TRAIT_REVERSED, /* the communicator has the world's ranks backwards */
    N_TRAITS
} Trait;

enum { OP_SUM, OP_MAX, OP_BXOR, OP_COMMUTATIVE, OP_NONCOMMUTATIVE, N_OPS };

/* Who uses the call's type. The others describe the same data as plain words. */
enum { MIX_NONE, MIX_SENDERS, MIX_RECEIVERS, MIX_EVEN_RANKS, N_MIXES };

/* Scattered blocks are uneven, and lie backwards with gaps between them. */
enum { BLOCKS_EQUAL, BLOCKS_UNEVEN, BLOCKS_SPARSE, BLOCKS_SCATTERED, N_BLOCK_SHAPES };

enum { ROOT_FIRST, ROOT_LAST, ROOT_MIDDLE, N_ROOTS };

enum { TYPE_WORD, TYPE_BYTE, TYPE_INT, TYPE_DOUBLE, FIRST_DERIVED_TYPE, N_LIVE_TYPES = 11 };

/* An element is `words` numbers of `word_bytes`, `stride` bytes apart, from byte `offset` on. */
typedef struct {
    const char *name, *description;
    const char *c_word, *mpi_word;
    int word_bytes, words, stride, offset, lower_bound, extent;
} LiveType;

extern const LiveType live_types[N_LIVE_TYPES];
extern const char *const live_op_names[N_OPS + 1];
extern const int trait_values[N_TRAITS];

typedef struct {
    CollCollective collective;
    int ranks, count;
    int traits[N_TRAITS];
} LiveCall;

/* "MPI_Bcast", and "recvbuf, count, type, root, " by the names of CollArguments. */
const char *live_function(CollCollective collective);
const char *live_signature(CollCollective collective);

/* Whether MPI allows the call, and each of its traits means something for the collective. */
gboolean live_call_is_valid(const LiveCall *call);

/* In a barrier, the rank that comes late. */
int live_call_root(const LiveCall *call);

/* The data in a block of `count` elements. */
gint64 live_call_bytes(const LiveCall *call);

/* Whether `call` has all that is unusual about `pattern`, whatever their counts. */
gboolean live_call_resembles(const LiveCall *call, const LiveCall *pattern);

/* "600 elements of ..., in place". */
char *live_call_describe(const LiveCall *call);

/* As one word of a command line, which does not hold the ranks. */
void live_call_encode(const LiveCall *call, GString *text);
gboolean live_call_decode(const char *text, int ranks, LiveCall *call);
