/* Rules that Open MPI loads, and that then do harm or nothing. */
#include "models/library/rules/rules_reader.h"

#define I64 G_GINT64_FORMAT

static const LibraryParam *param_with_key(const LibraryAlgorithm *algorithm, const char *key)
{
    const LibraryParam *const *param = algorithm->params;
    while (*param && !g_str_equal((*param)->key, key))
        param++;
    return *param;
}

static void lint_parameters(Rules *rules, const LibraryAlgorithm *algorithm, const Rule *rule)
{
    const char *collective = algorithm->collective, *name = algorithm->name;
    const LibraryParam *faninout = param_with_key(algorithm, "faninout");
    if (faninout && rule->faninout < faninout->min && faninout->min > 1)
        rules_report(rules, FINDING_ABORTS, rule->line,
                     "%s: %s takes its radix from the fan-out, and crashes or hangs below 2",
                     collective, name);
    else if (faninout && rule->faninout == 0)
        rules_report(rules, FINDING_CAUTION, rule->line,
                     "%s: a fan-out of 0 gives %s one chain, not the default of 4", collective,
                     name);
    if (rule->faninout && param_with_key(algorithm, OPEN_MPI_RADIX_VARIABLE))
        rules_report(rules, FINDING_CAUTION, rule->line,
                     "%s: %s ignores the fan-out of %" I64
                     "; its radix is " OPEN_MPI_RADIX_VARIABLE,
                     collective, name, rule->faninout);
    if (rule->segment && !param_with_key(algorithm, "seg_size"))
        rules_report(rules, FINDING_CAUTION, rule->line, "%s: %s ignores the segment size",
                     collective, name);
    if (!rule->segment && algorithm->redirects[0].when == WHEN_BLOCK_BELOW_SEGMENT)
        rules_report(rules, FINDING_CAUTION, rule->line, "%s: %s without a segment size is %s",
                     collective, name, algorithm->redirects[0].instead);
}

static void lint_datatypes(Rules *rules, const RulesBlock *block, const Rule *rule,
                           const LibraryAlgorithm *algorithm)
{
    int ranks = (int)MIN(block->max_ranks, G_MAXINT);
    gboolean always = algorithm->uniform_from && ranks >= algorithm->uniform_from;
    /* A segment that holds the rule's largest message cuts nothing. */
    if (always || (rule->segment < rule->max_bytes && rule->spec &&
                   library_hazards(rules->library, block->collective, rule->spec, ranks) &
                       HAZARD_MIXED_TYPES))
        rules_report(
            rules, FINDING_CAUTION, rule->line,
            "%s: %s%s hangs, aborts or gives wrong results for mixed datatypes; it is safe "
            "only where --assume-uniform-types holds",
            block->collective, algorithm->name, always ? "" : " with a segment size");
}

static void lint_rule(Rules *rules, const RulesBlock *block, const Rule *rule)
{
    const LibraryAlgorithm *algorithm = rule_algorithm(rules, block, rule);
    if (!algorithm) {
        rules_report(rules, FINDING_ABORTS, rule->line,
                     "%s: %s has no algorithm %" I64 ", and the first call that meets it fails",
                     block->collective, rules->library->title, rule->id);
        return;
    }
    if (algorithm->redirects[0].when == WHEN_OVER_TWO_RANKS && block->max_ranks > 2)
        rules_report(rules, FINDING_ABORTS, rule->line,
                     "%s: %s fails on more than 2 ranks; give 3 ranks a block of their own",
                     block->collective, algorithm->name);
    if (algorithm->reorders)
        rules_report(rules, FINDING_CAUTION, rule->line,
                     "%s: %s gives wrong results for a non-commutative operation, without an error",
                     block->collective, algorithm->name);
    lint_datatypes(rules, block, rule, algorithm);
    lint_parameters(rules, algorithm, rule);
}

static void lint_size_key(Rules *rules, const RulesBlock *block)
{
    const char *collective = block->collective;
    if (g_str_equal(collective, "gather") || g_str_equal(collective, "scatter"))
        rules_report(rules, FINDING_CAUTION, block->line,
                     "%s: with more than one rule in a block, ranks that pass an unused send count "
                     "of 0 choose another algorithm and the job aborts",
                     collective);
    else if (g_str_equal(collective, "allgatherv"))
        rules_report(rules, FINDING_CAUTION, block->line,
                     "allgatherv: the size that rules see is the receive counts times the send "
                     "type's size, so with mixed datatypes ranks can choose different rules");
    else if (!library_rules_see_size(rules->library, collective))
        rules_report(rules, FINDING_MISREAD, block->line,
                     "%s: the size that rules see does not depend on the count", collective);
}

void rules_lint_block(Rules *rules, const RulesBlock *block)
{
    if (block->min_ranks > block->max_ranks)
        return;
    if (!library_next_algorithm(rules->library, block->collective, NULL)) {
        rules_report(rules, FINDING_MISREAD, block->line, "rules for %s have no effect",
                     block->collective);
        return;
    }
    if (block->rules->len > 1)
        lint_size_key(rules, block);
    for (guint i = 0; i < block->rules->len; i++) {
        const Rule *rule = &g_array_index(block->rules, Rule, i);
        if (rule->id)
            lint_rule(rules, block, rule);
    }
}
