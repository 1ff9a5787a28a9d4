/* What the readers of the two rules formats share. */
#pragma once

#include "models/library/facts/open_mpi.h"
#include "models/library/rules/rules.h"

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

/* Returns FALSE for FINDING_DROPPED, so that a reader can return it. */
gboolean rules_report(Rules *rules, RulesFindingKind kind, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Each returns FALSE if the library drops the file. */
gboolean rules_read_classic(Rules *rules, const char *text, gsize length);
gboolean rules_read_json(Rules *rules, const char *text);

/* NULL, with a finding, if Open MPI's parser refuses the text. */
JsonNode *open_mpi_json_parse(Rules *rules, const char *text);

/* Reports rules that load but abort, give wrong results or do something unexpected. */
void rules_lint_block(Rules *rules, const RulesBlock *block);

const LibraryAlgorithm *rule_algorithm(const Rules *rules, const RulesBlock *block,
                                       const Rule *rule);
