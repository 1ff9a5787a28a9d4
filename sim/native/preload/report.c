#include "sim/native/preload/report.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "sim/native/preload/job.h"
#include "sim/native/preload/notice.h"

static const char *const reasons[SERVED] = {
    [LEFT_OUTSIDE_RANKS] = "the table has no row for the collective at these ranks and nodes",
    [LEFT_OUTSIDE_SIZES] = "the size is outside those that were tuned",
    [LEFT_WITHOUT_SIZE] = "the rules go by a size that not all ranks know",
    [LEFT_BY_RULE] = "the rule says so",
    [LEFT_NOT_APPLICABLE] = "the rule's algorithm does not apply",
    [LEFT_FOR_ARGUMENTS] = "no algorithm takes such arguments",
    [LEFT_ON_DEVICE] = "a buffer is in device memory",
    [LEFT_WITHOUT_CHANNEL] = "too many communicators are in use"};

/* One for each collective and reason, and then two for each rule. */
static atomic_llong *counters;
enum { FIRST_OF_RULES = COLL_N_COLLECTIVES * SERVED };

static int counter_of(CollCollective collective, PreloadOutcome outcome)
{
    return outcome.fate == SERVED ? FIRST_OF_RULES + 2 * outcome.rule->index + outcome.commutative
                                  : (int)(collective * SERVED + outcome.fate);
}

static size_t n_counters(void)
{
    return FIRST_OF_RULES + 2 * (size_t)preload_job.table->n_rules;
}

void preload_report_start(void)
{
    counters = preload_need(calloc(n_counters(), sizeof(*counters)));
}

void preload_report_count(CollCollective collective, PreloadOutcome outcome)
{
    counters[counter_of(collective, outcome)]++;
}

typedef struct {
    char text[COLL_MESSAGE_SIZE];
    long long calls;
} Line;

/* Adds to the line of the same algorithm, and returns how many lines there then are. */
static int add_line(Line *lines, int n_lines, const CollChoice *choice, long long calls)
{
    coll_choice_format(choice, lines[n_lines].text);
    lines[n_lines].calls = 0;
    int at = 0;
    while (strcmp(lines[at].text, lines[n_lines].text) != 0)
        at++;
    lines[at].calls += calls;
    return n_lines + (at == n_lines);
}

static void print_collective(CollCollective collective, const long long *totals, Line *lines)
{
    const LiveTable *table = preload_job.table;
    const char *name = coll_collectives[collective].name;
    int n_lines = 0;
    for (const LiveRow *row = table->rows; row < table->rows + table->n_rows; row++) {
        for (int i = 0; row->collective == collective && i < 2 * row->n_rules; i++) {
            PreloadOutcome outcome = {SERVED, i % 2, &row->rules[i / 2]};
            long long calls = totals[counter_of(collective, outcome)];
            if (calls > 0)
                n_lines = add_line(lines, n_lines, outcome.rule->choice[i % 2], calls);
        }
    }
    for (int i = 0; i < n_lines; i++)
        preload_notice("%s: %lld by %s", name, lines[i].calls, lines[i].text);
    for (PreloadFate fate = 0; fate < SERVED; fate++) {
        long long calls = totals[counter_of(collective, (PreloadOutcome){.fate = fate})];
        if (calls > 0)
            preload_notice("%s: %lld by the library, as %s", name, calls, reasons[fate]);
    }
}

void preload_report_finish(void)
{
    size_t n = n_counters();
    long long *totals = preload_need(calloc(n, sizeof(*totals)));
    for (size_t i = 0; i < n; i++)
        totals[i] = counters[i];
    PMPI_Allreduce(MPI_IN_PLACE, totals, (int)n, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    if (preload_job.rank == 0) {
        Line *lines = preload_need(calloc(n, sizeof(*lines)));
        for (CollCollective collective = 0; collective < COLL_N_COLLECTIVES; collective++)
            print_collective(collective, totals, lines);
        free(lines);
    }
    free(totals);
    free(counters);
}
