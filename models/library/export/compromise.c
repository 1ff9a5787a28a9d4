#include "models/library/export/compromise.h"

#include <math.h>

#include "models/library/export/substitute.h"
#include "models/library/facts/algorithm.h"
#include "models/support/lists.h"

/* A layout, while the rules of one collective are settled. */
typedef struct {
    const Layout *layout;
    gboolean has_upper; /* the upper layer gets its calls first */
    GArray *samples;
    RowExport from; /* its row and points at the rank counts in hand; the row may be NULL */
    const TableRule *wish;
    gboolean lost;
    double worst_loss; /* the most that what it gets takes over its wish; 0 if untimed */
} Voter;

/* The sizes in hand, with those who have a rule there. */
typedef struct {
    const Audience *audience;
    const char *collective;
    GPtrArray *voters;
    gint64 min_bytes, max_bytes;
} Ballot;

/* `upper` is a composition, TABLE_LIBRARY_DEFAULT, or LIBRARY_FLAT to pass the call on. */
typedef struct {
    const TableRule *flat;
    const char *upper;
} Proposal;

static const TableRule default_rule = {.algorithm = TABLE_LIBRARY_DEFAULT};

static const char *outcome(const Voter *voter, Proposal proposal)
{
    return voter->has_upper && !g_str_equal(proposal.upper, LIBRARY_FLAT)
               ? proposal.upper
               : proposal.flat->algorithm;
}

static double time_of(const Voter *voter, const SampleGroup *point, const char *algorithm)
{
    return is_default(algorithm) ? substitute_default_time(&voter->from, point)
                                 : point_time(point, algorithm);
}

typedef struct {
    double worst, mean_log; /* the worst is 0 if no point has both times */
    gboolean complete;      /* every point has */
} Ratios;

static Ratios compare(const Ballot *ballot, const Voter *voter, const char *algorithm,
                      const char *baseline)
{
    const GArray *points = voter->from.points;
    Ratios ratios = {.complete = TRUE};
    guint timed = 0;
    for (guint i = 0; i < points->len; i++) {
        const SampleGroup *point = &g_array_index(points, SampleGroup, i);
        if (!evidence_speaks_for(points, i, ballot->min_bytes, ballot->max_bytes))
            continue;
        double time = time_of(voter, point, algorithm), base = time_of(voter, point, baseline);
        ratios.complete &= time > 0 && base > 0;
        if (time > 0 && base > 0) {
            ratios.worst = MAX(ratios.worst, time / base);
            ratios.mean_log += (log(time / base) - ratios.mean_log) / ++timed;
        }
    }
    ratios.complete &= timed > 0;
    return ratios;
}

/* The sum over the voters of the logarithm of time over the default's. Infinite if any might lose.
 */
static double score(const Ballot *ballot, Proposal proposal)
{
    const double untimed_wish = -1e-6; /* enough to be preferred to the default */
    double sum = 0;
    for (guint i = 0; i < ballot->voters->len; i++) {
        const Voter *voter = ballot->voters->pdata[i];
        const char *algorithm = outcome(voter, proposal);
        if (is_default(algorithm))
            continue;
        /* A composite was timed with inner calls that the compromise may have changed. */
        const LibraryAlgorithm *flat =
            library_algorithm_for(ballot->audience->library, ballot->collective, algorithm);
        if (flat && flat->inner[0].collective && ballot->voters->len > 1)
            return INFINITY;
        Ratios ratios = compare(ballot, voter, algorithm, TABLE_LIBRARY_DEFAULT);
        if (g_str_equal(algorithm, voter->wish->algorithm))
            sum += MIN(ratios.mean_log, untimed_wish);
        else
            sum += ratios.complete && ratios.worst <= 1 ? ratios.mean_log : INFINITY;
    }
    return sum;
}

static gboolean is_composition(const Ballot *ballot, const TableRule *rule)
{
    return export_composition(ballot->audience->library, ballot->collective, rule->algorithm) !=
           NULL;
}

/* The best of the upper layer's choices above `flat`. Only voters that have one are asked. */
static const char *best_upper(const Ballot *ballot, const TableRule *flat)
{
    g_autoptr(GPtrArray) voters = g_ptr_array_new();
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    if (!is_default(flat->algorithm))
        g_ptr_array_add(choices, LIBRARY_FLAT);
    for (guint i = 0; i < ballot->voters->len; i++) {
        Voter *voter = ballot->voters->pdata[i];
        if (voter->has_upper)
            g_ptr_array_add(voters, voter);
        if (voter->has_upper && is_composition(ballot, voter->wish))
            g_ptr_array_add(choices, voter->wish->algorithm);
    }
    Ballot upper = *ballot;
    upper.voters = voters;
    const char *best = TABLE_LIBRARY_DEFAULT;
    double least = 0;
    for (guint i = 0; i < choices->len; i++) {
        double sum = score(&upper, (Proposal){flat, choices->pdata[i]});
        if (sum < least) {
            least = sum;
            best = choices->pdata[i];
        }
    }
    return best;
}

/* The rule that steps were timed with, if any reaches these calls; else NULL. */
static const TableRule *step_rule(const Ballot *ballot, int ranks)
{
    const Audience *audience = ballot->audience;
    for (guint i = 0; i < audience->steps->len; i++) {
        const StepRange *step = &g_array_index(audience->steps, StepRange, i);
        if (ranks < step->min_ranks || ranks > step->max_ranks ||
            ballot->min_bytes < step->min_bytes || ballot->min_bytes > step->max_bytes ||
            !g_str_equal(step->collective, ballot->collective))
            continue;
        const TableRow *row = audience->step_plan
                                  ? plan_row_at(audience->step_plan, ballot->collective, ranks)
                                  : NULL;
        const TableRule *rule = row ? table_row_find_rule(row, ballot->min_bytes) : NULL;
        return rule && !is_composition(ballot, rule) ? rule : &default_rule;
    }
    return NULL;
}

static Proposal decide(const Ballot *ballot, int ranks)
{
    const TableRule *fixed = step_rule(ballot, ranks);
    Proposal best = {fixed ? fixed : &default_rule, NULL};
    best.upper = best_upper(ballot, best.flat);
    double least = score(ballot, best);
    for (guint i = 0; !fixed && i < ballot->voters->len; i++) {
        const TableRule *wish = ((const Voter *)ballot->voters->pdata[i])->wish;
        if (is_composition(ballot, wish))
            continue;
        Proposal proposal = {wish, best_upper(ballot, wish)};
        double sum = score(ballot, proposal);
        if (sum < least) {
            least = sum;
            best = proposal;
        }
    }
    for (guint i = 0; i < ballot->voters->len; i++) {
        Voter *voter = ballot->voters->pdata[i];
        const char *gets = outcome(voter, best), *wish = voter->wish->algorithm;
        if (!is_default(wish) && !g_str_equal(gets, wish)) {
            voter->lost = TRUE;
            voter->worst_loss = MAX(voter->worst_loss, compare(ballot, voter, gets, wish).worst);
        }
    }
    return best;
}

static void add_rule_starts(GArray *starts, const TableRow *row)
{
    for (guint i = 0; row && i < row->rules->len; i++)
        list_insert(starts, row_rule(row, i)->min_bytes);
}

/* The sizes at which anything changes for so many ranks. */
static GArray *size_starts(const Audience *audience, const GArray *voters, const TableRow *row)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(gint64));
    list_insert(starts, 0);
    for (guint i = 0; i < voters->len; i++)
        add_rule_starts(starts, g_array_index(voters, Voter, i).from.row);
    if (audience->step_plan)
        add_rule_starts(starts, plan_row_at(audience->step_plan, row->collective, row->min_ranks));
    for (guint i = 0; i < audience->steps->len; i++) {
        const StepRange *step = &g_array_index(audience->steps, StepRange, i);
        if (!g_str_equal(step->collective, row->collective) || row->min_ranks < step->min_ranks ||
            row->min_ranks > step->max_ranks)
            continue;
        list_insert(starts, step->min_bytes);
        if (step->max_bytes < G_MAXINT64)
            list_insert(starts, step->max_bytes + 1);
    }
    return starts;
}

static void fill_rows(const Audience *audience, GArray *voters, TableRow *flat, TableRow *upper)
{
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < voters->len; i++) {
        Voter *voter = &g_array_index(voters, Voter, i);
        const Layout *layout = voter->layout;
        gboolean occurs =
            layout->occupancy != OCCUPANCY_SHARED_NODES || flat->max_ranks > layout->ppn;
        voter->from.row =
            occurs ? plan_row_at(layout->plan, flat->collective, flat->min_ranks) : NULL;
        if (!voter->from.row)
            continue;
        g_ptr_array_add(points, evidence_points_throughout(voter->samples, flat));
        voter->from.points = points->pdata[points->len - 1];
        g_ptr_array_add(present, voter);
    }
    g_autoptr(GArray) starts = size_starts(audience, voters, flat);
    for (guint at = 0; at < starts->len; at++) {
        const gint64 *start = &g_array_index(starts, gint64, at);
        Ballot ballot = {audience, flat->collective, present, *start,
                         at + 1 < starts->len ? start[1] - 1 : G_MAXINT64};
        for (guint i = 0; i < present->len; i++) {
            Voter *voter = present->pdata[i];
            voter->wish = table_row_find_rule(voter->from.row, *start);
        }
        Proposal chosen = decide(&ballot, flat->min_ranks);
        substitute_append(flat, *start, chosen.flat->algorithm, chosen.flat->ordered_algorithm);
        substitute_append(upper, *start, chosen.upper, NULL);
    }
}

static void add_row_bounds(GArray *bounds, const Table *plan, const char *collective, gint64 low,
                           gint64 high)
{
    for (guint i = 0; plan && i < plan->rows->len; i++) {
        const TableRow *row = plan->rows->pdata[i];
        if (g_str_equal(row->collective, collective) && row->max_ranks >= low &&
            row->min_ranks <= high) {
            list_insert(bounds, MAX(low, row->min_ranks));
            list_insert(bounds, MIN(high, row->max_ranks) + 1);
        }
    }
}

/* The rank counts at which anything changes, and one past the last. */
static GArray *rank_bounds(const Audience *audience, const char *collective)
{
    GArray *bounds = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < audience->layouts->len; i++) {
        const Layout *layout = audience->layouts->pdata[i];
        gboolean single = layout->occupancy == OCCUPANCY_SINGLE_NODE;
        add_row_bounds(bounds, layout->plan, collective, single ? 2 : layout->ppn + (gint64)1,
                       G_MAXINT);
    }
    for (guint i = 0; i < audience->steps->len; i++) {
        const StepRange *step = &g_array_index(audience->steps, StepRange, i);
        if (!g_str_equal(step->collective, collective))
            continue;
        add_row_bounds(bounds, audience->step_plan, collective, step->min_ranks, step->max_ranks);
        for (guint j = 0; j < audience->layouts->len; j++)
            add_row_bounds(bounds, ((const Layout *)audience->layouts->pdata[j])->plan, collective,
                           step->min_ranks, step->max_ranks);
    }
    return bounds;
}

/* Joins the table's last row to the one before, if their rules are the same. */
static void join_last_rows(Table *table)
{
    guint length = table->rows->len;
    TableRow *last = table->rows->pdata[length - 1];
    TableRow *before = length > 1 ? table->rows->pdata[length - 2] : NULL;
    if (!before || !g_str_equal(before->collective, last->collective) ||
        before->rules->len != last->rules->len)
        return;
    for (guint i = 0; i < last->rules->len; i++) {
        const TableRule *a = row_rule(before, i), *b = row_rule(last, i);
        if (a->min_bytes != b->min_bytes || !g_str_equal(a->algorithm, b->algorithm) ||
            g_strcmp0(a->ordered_algorithm, b->ordered_algorithm) != 0)
            return;
    }
    before->max_ranks = last->max_ranks;
    g_ptr_array_remove_index(table->rows, length - 1);
}

static Voter voter_for(const Audience *audience, const Layout *layout, const char *collective)
{
    const Library *library = audience->library;
    const TableRow *row = table_find_row(layout->plan, collective, 1, 1);
    return (Voter){layout, export_asks_upper_layer(library, collective, layout->occupancy),
                   evidence_samples(layout->tuned, collective, row ? row->element_bytes : 1),
                   .from = {library, audience->tuned_for_it, .ppn = layout->ppn}};
}

static void voter_clear(gpointer voter)
{
    g_array_unref(((Voter *)voter)->samples);
}

static void note_loss(const Voter *voter, const char *collective, Export *export)
{
    g_autofree char *where = layout_describe(voter->layout);
    char ratio[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(ratio, sizeof ratio, "%.2f", voter->worst_loss);
    g_autofree char *cost =
        voter->worst_loss > 0
            ? g_strdup_printf("where timed, what runs instead takes up to %sx as long", ratio)
            : g_strdup("the table has no timings for what that costs");
    export_note(export,
                "%s: gives up some rules for %s, which the file cannot keep from other calls with "
                "as many ranks; %s",
                collective, where, cost);
}

void compromise_find(const Audience *audience, const char *collective, FilePart *part,
                     Export *export)
{
    g_autoptr(GArray) voters = g_array_new(FALSE, FALSE, sizeof(Voter));
    g_array_set_clear_func(voters, voter_clear);
    for (guint i = 0; i < audience->layouts->len; i++) {
        Voter voter = voter_for(audience, audience->layouts->pdata[i], collective);
        g_array_append_val(voters, voter);
    }
    g_autoptr(GArray) bounds = rank_bounds(audience, collective);
    for (guint at = 0; at + 1 < bounds->len; at++) {
        const gint64 *bound = &g_array_index(bounds, gint64, at);
        int low = (int)bound[0], high = (int)(bound[1] - 1);
        fill_rows(audience, voters, table_add_row(part->flat, collective, 1, low, high),
                  table_add_row(part->upper, collective, 1, low, high));
        join_last_rows(part->flat);
        join_last_rows(part->upper);
    }
    for (guint i = 0; i < voters->len; i++) {
        if (g_array_index(voters, Voter, i).lost)
            note_loss(&g_array_index(voters, Voter, i), collective, export);
    }
}
