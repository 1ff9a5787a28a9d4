/* The shape of the data on each library, and look-ups in it. */
#pragma once

#include "models/library/facts/library.h"

/* Something that is true of some calls. */
typedef enum {
    WHEN_ALWAYS,
    WHEN_COMMUTATIVE,
    WHEN_NONCOMMUTATIVE,
    WHEN_USER_OPERATION,
    WHEN_IN_PLACE,
    WHEN_NOT_IN_PLACE,
    WHEN_UNEQUAL_BLOCKS,
    WHEN_NOT_POWER_OF_TWO,
    WHEN_ODD_RANKS,
    WHEN_OVER_TWO_RANKS,
    WHEN_ONE_RANK_A_NODE, /* or a step of a composition, which has no levels either */
    WHEN_ONE_NODE,
    WHEN_UNEQUAL_NODES,
    WHEN_INTERLEAVED_NODES,
    WHEN_COUNT_BELOW_RANKS,
    WHEN_COUNT_BELOW_POWER,
    WHEN_COUNT_BELOW_RADIX,
    WHEN_COUNT_INDIVISIBLE,
    WHEN_BLOCK_BELOW_SEGMENT,
    WHEN_HALF_BELOW_SEGMENT,
    WHEN_TOTAL_OVER_INT,
    WHEN_LONG_BROADCAST,
    WHEN_LONG_EXCHANGE,
    N_LIBRARY_CONDITIONS
} LibraryCondition;

/* As it follows "with" or "for": "a non-commutative operation". */
const char *library_condition_text(LibraryCondition condition);

/* Calls are taken to have equal blocks and, if commutative, a built-in
 * operation. `value` is the algorithm's segment size in bytes, or its radix. */
gboolean library_condition_holds(LibraryCondition condition, const LibraryCall *call, gint64 value);

typedef struct {
    const char *name;   /* collsim's */
    const char *key;    /* the library's */
    const char *preset; /* collsim's default */
    gint64 min, max;
    const char *const *words; /* if the value is a word: those allowed, ending with NULL */
    gboolean per_job; /* all rules share one value; it must be an algorithm's first parameter */
    gboolean
        cuts_elements; /* each rank rounds it to its own datatype, so only 0 suits mixed ones */
} LibraryParam;

#define LIBRARY_CALL_FAILS ""
/* The algorithm stays, but behaves like the collsim text after this; with none, like no other. */
#define LIBRARY_ACTS_AS "="

typedef struct {
    LibraryCondition when;
    /* The library's name of another algorithm, TABLE_LIBRARY_DEFAULT or one of the above. For a
     * composition, LIBRARY_FLAT. */
    const char *instead;
} LibraryRedirect;

#define NEEDS_UNIFORM_TYPES .uniform_from = 2

/* A call that a composite makes, which the library decides anew. */
typedef struct {
    const char *collective;
    /* Its count: the outer one, that times all ranks or a node's, or a segment of it. The tail is a
     * last segment that is shorter than the others. Or it is one element of a type for all blocks.
     */
    enum {
        PART_WHOLE,
        PART_ALL_BLOCKS,
        PART_ALL_AS_ONE,
        PART_NODE_BLOCKS,
        PART_SEGMENT,
        PART_TAIL
    } part;
    LibraryLevel level;
    const char *key; /* the composite's parameter, if it is not named after the collective */
    /* The library uses shared buffers, which no rule reaches. Its flat default stands for them. */
    gboolean shared_buffers;
    gboolean nonblocking; /* libnbc decides it, which no rule reaches either */
} LibraryInnerCall;

/* Each array ends with an empty entry. */
typedef struct {
    const char *collective;
    const char *name;
    const char *equals; /* the collsim algorithm; NULL if there is none */
    const char *akin;   /* another, so like it that it can stand in without timings; or NULL */
    int id;
    int since, until;  /* the versions that have it; 0 sets no limit */
    gboolean reorders; /* gives wrong results with a non-commutative operation, in silence */
    int uniform_from;  /* from this many ranks it fails with mixed datatypes; 0 if it never does */
    const LibraryParam *params[5];
    const char *constants; /* further "key=value" words that the file must give, or NULL */
    LibraryRedirect redirects[5];
    struct {
        LibraryCondition when;
        gint64 from_bytes;
    } unguarded; /* a guard that the library's default lacks too, if `from_bytes` is not 0 */
    LibraryInnerCall inner[8];
    gint64 segment; /* the bytes in each segment of a composition's pipeline */
} LibraryAlgorithm;

/* The built-in choice for the calls that meet `when`. The first entry that fits decides. */
typedef struct {
    const char *collective;
    LibraryCondition when;
    gboolean all_blocks; /* sizes are the bytes of a block times the ranks */
    int since;           /* the first version that decides so */
    int max_ranks;       /* 0 sets no limit */
    struct {
        int min_ranks;
        /* "7 4K=6 1M=8": algorithms by id or name, each but the first with the size where it
         * takes over. */
        const char *steps;
    } bands[14];
} LibraryDefault;

/* What a tuning file means by the size of a call. */
typedef enum { SIZE_OF_BLOCK, SIZE_OF_ALL_BLOCKS, SIZE_UNUSABLE } LibrarySizeKey;

typedef struct {
    const LibraryAlgorithm *algorithms;
    const LibraryDefault *defaults;
    const char *const *keyed_on_all_blocks;
    const char *const *without_size;
    const LibraryAlgorithm *compositions; /* NULL without an upper layer, like their defaults */
    const LibraryDefault *composition_defaults;
    /* What runs for the collectives that no file can choose for, as collsim text; or NULL. */
    const LibraryDefault *fixed;
} LibraryFacts;

extern const LibraryFacts open_mpi_facts, mpich_facts, ucc_facts;
extern const LibraryAlgorithm han_compositions[];
extern const LibraryDefault open_mpi_defaults[], han_defaults[];

/* What libnbc runs for a bcast or a reduce, as collsim text. */
const char *libnbc_choice(const LibraryCall *call);

/* What "radix=auto" stands for in UCC's defaults. */
int ucc_automatic_radix(int ranks, int ppn);

const LibraryFacts *library_facts(const Library *library);
LibrarySizeKey library_size_key(const Library *library, const char *collective);

/* The algorithm after `previous`, or the first after NULL. A NULL `collective` takes all. */
const LibraryAlgorithm *library_next_algorithm(const Library *library, const char *collective,
                                               const LibraryAlgorithm *previous);

/* By the library's name or id. */
const LibraryAlgorithm *library_algorithm_named(const Library *library, const char *collective,
                                                const char *name);

/* The one that equals `spec`, if the file can give it those parameter values. */
const LibraryAlgorithm *library_algorithm_for(const Library *library, const char *collective,
                                              const char *spec);

/* The same three for the compositions. */
const LibraryAlgorithm *library_next_composition(const Library *library, const char *collective,
                                                 const LibraryAlgorithm *previous);
const LibraryAlgorithm *library_composition_named(const Library *library, const char *collective,
                                                  const char *name);
const LibraryAlgorithm *library_composition_for(const Library *library, const char *collective,
                                                const char *spec);

/* To the nearest element, a tie going down. A segment that cannot split the message is all of it.
 */
gint64 library_segment_elements(const LibraryCall *call, gint64 segment_bytes);

/* The value that `spec` gives `param`, as the library's file spells it. */
char *library_param_text(const LibraryParam *param, const char *spec);

/* The number that `spec` gives the parameter that the library calls `key`, or `otherwise`. */
gint64 library_algorithm_number(const LibraryAlgorithm *algorithm, const char *key,
                                const char *spec, gint64 otherwise);

/* The collsim text of `algorithm`, with those values of `spec` that it can take. */
char *library_algorithm_spec(const LibraryAlgorithm *algorithm, const char *spec);

/* `spec` with `value` for the parameter that all rules share, if there is one and `value` is not 0.
 * Only fit for reading parameters from. */
char *library_algorithm_with_shared(const LibraryAlgorithm *algorithm, const char *spec,
                                    gint64 value);

/* The value that `spec` gives the parameter that all rules share, or 0 if it has none. */
gint64 library_shared_value(const Library *library, const char *collective, const char *spec);

/* The redirect that `call` meets, or NULL. */
const LibraryRedirect *library_algorithm_redirect(const LibraryAlgorithm *algorithm,
                                                  const LibraryCall *call, const char *spec);
