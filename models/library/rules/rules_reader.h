/* What the readers of tuning files share. */
#pragma once

#include "models/library/facts/open_mpi.h"
#include "models/library/rules/rules.h"

/* As a choice, like LIBRARY_CALL_FAILS, this names no algorithm and leaves a call without a time.
 */
#define RULES_NOT_SIMULATED LIBRARY_CALL_FAILS

/* All bounds are inclusive, and the first block or rule that holds decides. */
typedef struct {
    gint64 min_bytes, max_bytes;
    gint64 id, faninout, segment;
    int line;
    const char *spec; /* interned; set once the file has been read */
} Rule;

typedef enum {
    DISTRIBUTION_ANY,
    DISTRIBUTION_ONE_PER_NODE,
    DISTRIBUTION_SINGLE_NODE
} RankDistribution;

typedef struct {
    const char *collective;
    gint64 min_ranks, max_ranks;
    RankDistribution distribution;
    int line;
    GArray *rules; /* of Rule */
} RulesBlock;

RulesBlock *rules_add_block(Rules *rules, int collective_id, int line);

gboolean rules_block_holds(const RulesBlock *block, const LibraryCall *call);

/* The `spec` of the first rule that holds, or NULL. */
const char *rules_block_choice(const RulesBlock *block, gint64 bytes);

/* Returns FALSE for FINDING_DROPPED, so that a reader can return it. */
gboolean rules_report(Rules *rules, RulesFindingKind kind, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Each returns FALSE if the library drops the file. */
gboolean rules_read_classic(Rules *rules, const char *text, gsize length);
gboolean rules_read_json(Rules *rules, const char *text);
gboolean rules_read_han(Rules *rules, const char *text);
gboolean rules_read_mpich(Rules *rules, const char *text);
gboolean rules_read_ucc(Rules *rules, const char *text);

/* Whether the text names han's levels or components outside its comments. */
gboolean rules_is_han(const char *text);

/* Each answers as a LibraryJob's `ask` does, or for an upper layer as its `ask_composition`. */
const char *rules_ask_han(const Rules *rules, const LibraryCall *call);
const char *rules_ask_mpich(const Rules *rules, const LibraryCall *call);
const char *rules_ask_ucc(const Rules *rules, const LibraryCall *call);

/* NULL, with a finding, if Open MPI's parser refuses the text. */
JsonNode *open_mpi_json_parse(Rules *rules, const char *text);

/* Reports rules that load but abort, give wrong results or do something unexpected. */
void rules_lint_block(Rules *rules, const RulesBlock *block);

const LibraryAlgorithm *rule_algorithm(const Rules *rules, const RulesBlock *block,
                                       const Rule *rule);
