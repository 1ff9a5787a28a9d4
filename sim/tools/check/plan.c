#include "sim/tools/check/plan.h"

#include "algorithms/patterns/arithmetic.h"
#include "models/support/lists.h"
#include "sim/case/declaration.h"
#include "sim/case/operations.h"
#include "sim/findings/mix.h"
#include "sim/tools/check/large_counts.h"
#include "sim/tools/check/parameters.h"
#include "sim/tools/check/variations.h"

/* The rank counts above which the sweep thins out. */
enum { TINY = 8, SMALL = 16, MEDIUM = 33, LARGE = 65, HUGE_RANKS = 512, ENORMOUS = 1 << 18 };

/* Past the usual eager limits and block sizes, and no multiple of them. */
enum { LONG_COUNT = 1025, LONGER_COUNT = 10007 };

/* A built-in has one trial in so many varied. Loaded code may decline those, so it gets more. */
enum { VARIED_AMONG = 4, MOST_VARIED = 32, MOST_VARIED_ON_REAL_DATA = 4 };

/* In-place and commutativity are one dimension, so that four trials cross them fully. */
typedef enum { MODE, TYPE, ROOT, BLOCKS, NODES, FIRST_PARAM } Dimension;
enum { N_DIMENSIONS = FIRST_PARAM + COLL_MAX_PARAMS };

static const CaseType swept_types[] = {CASE_TYPE_DOUBLE, CASE_TYPE_PADDED, CASE_TYPE_INT,
                                       CASE_TYPE_SHIFTED, CASE_TYPE_CHAR};
static const int swept_ppn[] = {1, 2, 3, 4, 7};

/* The trials at one count. */
typedef struct {
    gint64 count;
    const LargeSize *large; /* in its place, or NULL */
    guint trials;
} Point;

/* All trials at one rank count. */
typedef struct {
    const Plan *plan;
    const Subject *subject;
    const CollAlgorithm *builtin; /* if it was named without parameters */
    const CollAlgorithm *varied;  /* NULL if no parameter is */
    int ranks;
    guint in_place_values, op_values, ppn_values;
    guint sizes[N_DIMENSIONS];
    GString *text;
} TrialSpace;

void plan_clear(Plan *plan)
{
    g_clear_pointer(&plan->ranks, g_array_unref);
    g_clear_pointer(&plan->counts, g_array_unref);
    g_clear_pointer(&plan->roots, g_array_unref);
}

#define APPEND_COUNTS(counts, ...)                                                                 \
    g_array_append_vals(counts, (gint64[]){__VA_ARGS__},                                           \
                        sizeof((gint64[]){__VA_ARGS__}) / sizeof(gint64))

static void append_default_counts(GArray *counts, gint64 ranks, gboolean dense, gboolean per_rank)
{
    if (ranks > HUGE_RANKS) {
        APPEND_COUNTS(counts, 1, per_rank ? 3 : LONG_COUNT);
    } else if (ranks > LARGE) {
        const gint64 in_turn[] = {0, ranks - 1, 2 * ranks + 1};
        APPEND_COUNTS(counts, 1, ranks + 1, in_turn[ranks % 3]);
    } else {
        APPEND_COUNTS(counts, 0, 1, ranks - 1, ranks, ranks + 1, 2 * ranks + 1);
    }
    if (ranks <= MEDIUM)
        APPEND_COUNTS(counts, 2, ranks <= TINY || !per_rank ? LONG_COUNT : 3);
    if (!dense || ranks > SMALL)
        return;
    APPEND_COUNTS(counts, LONGER_COUNT);
    /* Where the count is one rank's block, nothing is divided among the ranks. */
    gint64 last = per_rank ? 8 : (ranks <= TINY ? 4 : 2) * ranks + 2;
    for (gint64 count = 2; count <= last; count++)
        g_array_append_val(counts, count);
}

GArray *plan_counts(const Plan *plan, const Subject *subject, int ranks)
{
    const CollCollectiveInfo *info = &coll_collectives[subject->collective];
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(gint64));
    if (!info->has_data)
        APPEND_COUNTS(counts, 0);
    else if (plan->counts)
        g_array_append_vals(counts, plan->counts->data, plan->counts->len);
    else
        append_default_counts(counts, ranks, plan->dense,
                              info->send_per_rank || info->recv_per_rank);
    list_sort_unique(counts);
    return counts;
}

/* The layer for any arguments moves data in the widest words that divide a block. */
static CollShape shape_of(const Case *trial)
{
    const CollCollectiveInfo *info = &coll_collectives[trial->collective];
    CollShape shape = case_shape(trial);
    if (circumstances_need_arguments(trial) && !info->reduces && !info->has_displs) {
        gint64 bytes = case_bytes(trial);
        shape.element_bytes = coll_word_of(bytes);
        shape.count = bytes / shape.element_bytes;
    }
    return shape;
}

gboolean plan_applies(const Case *trial)
{
    Case earlier;
    if ((circumstances_earlier_call(trial, &earlier) && !plan_applies(&earlier)) ||
        !operation_takes(trial->op, trial->type) ||
        (circumstances_need_arguments(trial) && layout_unmet_by_mpi(trial)))
        return FALSE;
    if (trial->loaded)
        return !loaded_unmet(trial);
    g_autoptr(CollChoice) choice = case_parse_algorithm(trial->collective, trial->algorithm, NULL);
    CollShape shape = shape_of(trial);
    return choice && shape.count <= G_MAXINT && !coll_choice_unmet(choice, &shape);
}

/* Roots that the user named and that exist at this rank count come first in the sorted list. */
static guint count_roots(const Plan *plan, int ranks)
{
    if (!plan->roots)
        return ranks;
    guint valid = 0;
    while (valid < plan->roots->len && g_array_index(plan->roots, gint64, valid) < ranks)
        valid++;
    return valid;
}

static void measure_space(TrialSpace *space)
{
    const Plan *plan = space->plan;
    const Subject *subject = space->subject;
    const CollCollectiveInfo *info = &coll_collectives[subject->collective];
    gboolean placed = !subject->loaded || !plan->plain || plan->ppn > 1;

    guint placements =
        space->ranks > HUGE_RANKS || plan->plain ? N_PLACEMENTS : N_CHECKED_PLACEMENTS;

    space->in_place_values = info->has_in_place && plan->in_place == PLAN_ANY ? 2 : 1;
    space->op_values = info->reduces && plan->op == PLAN_ANY ? 2 : 1;
    space->ppn_values = placed && plan->ppn == PLAN_ANY ? G_N_ELEMENTS(swept_ppn) : 1;
    space->sizes[MODE] = space->in_place_values * space->op_values;
    space->sizes[TYPE] = info->has_data && plan->type == PLAN_ANY ? G_N_ELEMENTS(swept_types) : 1;
    space->sizes[ROOT] = info->rooted ? count_roots(plan, space->ranks) : 1;
    space->sizes[BLOCKS] = plan->blocks == PLAN_ANY ? blocks_n_kinds(subject->collective) : 1;
    /* Blocks with places of their own are copied one by one on every rank. */
    if (space->ranks > HUGE_RANKS)
        space->sizes[BLOCKS] = MIN(space->sizes[BLOCKS], CASE_N_PACKED_BLOCKS);
    space->sizes[NODES] =
        space->ppn_values * (placed && plan->placement == PLAN_ANY ? placements : 1);

    if (!subject->loaded)
        space->builtin = coll_algorithm_find(subject->collective, subject->name);
    else if (!loaded_has_settings(subject->name))
        space->builtin = loaded_descriptor(subject->name);
    if (!plan->default_parameters && space->ranks <= HUGE_RANKS)
        space->varied = space->builtin;
    if (space->varied && !space->varied->params[0])
        space->varied = NULL;
    for (int i = 0; i < COLL_MAX_PARAMS; i++) {
        const CollParam *param = space->varied ? space->varied->params[i] : NULL;
        space->sizes[FIRST_PARAM + i] = param ? parameters_n_values(param) : 1;
    }
}

static int fixed_or(int fixed, guint swept)
{
    return fixed == PLAN_ANY ? (int)swept : fixed;
}

static CaseType type_at(const TrialSpace *space, const Point *point, guint index)
{
    const Plan *plan = space->plan;
    if (plan->type != PLAN_ANY)
        return plan->type;
    CaseType type = point->large && point->large->types ? point->large->types[index % LARGE_N_TYPES]
                                                        : swept_types[index];
    if (plan->op == PLAN_ANY || !coll_collectives[space->subject->collective].reduces ||
        operation_takes(plan->op, type))
        return type;
    return plan->op == CASE_OP_MAXLOC ? CASE_TYPE_PAIR : CASE_TYPE_LONG;
}

static Mapping mapping_at(const TrialSpace *space, guint index)
{
    const Plan *plan = space->plan;
    int ppn = MIN(swept_ppn[index % space->ppn_values], space->ranks);
    Mapping mapping = {fixed_or(plan->ppn, ppn), PLACEMENT_BLOCK};
    if (mapping.ppn > 1 || plan->has_hostfile)
        mapping.placement = fixed_or(
            plan->placement,
            mapping.ppn < space->ranks || plan->has_hostfile ? index / space->ppn_values : 0);
    return mapping;
}

static Case trial_at(const TrialSpace *space, const Point *point, const guint at[N_DIMENSIONS])
{
    const Plan *plan = space->plan;
    const Subject *subject = space->subject;
    const CollCollectiveInfo *info = &coll_collectives[subject->collective];
    Case call = {.collective = subject->collective,
                 .algorithm = subject->name,
                 .loaded = subject->loaded,
                 .ranks = space->ranks,
                 .count = point->count,
                 .type = type_at(space, point, at[TYPE]),
                 .mapping = mapping_at(space, at[NODES]),
                 .tag_limit = plan->tag_limit};
    if (point->large) {
        call.count = MIN(large_count(point->large, call.type), G_MAXINT - space->ranks);
        call.message_budget = point->large->budget;
    }
    if (info->rooted)
        call.root = plan->roots ? g_array_index(plan->roots, gint64, at[ROOT]) : at[ROOT];
    if (info->has_in_place)
        call.in_place = fixed_or(plan->in_place, at[MODE] % space->in_place_values);
    if (info->reduces)
        call.op = fixed_or(plan->op, at[MODE] / space->in_place_values);
    if (info->has_counts && plan->blocks < blocks_n_kinds(subject->collective))
        call.blocks = fixed_or(plan->blocks, at[BLOCKS]);
    if (space->builtin) {
        g_string_assign(space->text, space->builtin->name);
        for (int i = 0; space->builtin->params[i]; i++)
            parameters_append(space->text, space->builtin, i, at[FIRST_PARAM + i], &call);
        call.algorithm = g_intern_string(space->text->str);
    }
    return call;
}

static guint sample_size(const TrialSpace *space, gint64 count, guint n_counts)
{
    int ranks = space->ranks;
    guint roots = space->sizes[ROOT];
    if (ranks > HUGE_RANKS)
        return space->plan->roots ? roots : ranks > ENORMOUS && roots == 1 ? 1 : 2;
    guint size = ranks <= TINY && space->plan->dense ? 8
                 : ranks <= SMALL                    ? 4
                 : ranks <= LARGE                    ? 2
                                                     : 1;
    if (ranks <= MEDIUM && (space->varied || space->subject->loaded))
        size = ranks <= SMALL && !space->plan->dense ? size : 2 * size;
    /* A short sweep can afford more at each point. */
    guint64 points = (guint64)space->plan->ranks->len * n_counts;
    guint64 allowance = (ranks <= LARGE ? 128 : 32) / (space->plan->dense ? 1 : 8);
    size *= CLAMP(allowance / points, 1, 16);
    gboolean every_root = ranks <= (space->plan->dense ? MEDIUM : TINY) && count == ranks + 1;
    return every_root || space->plan->roots ? MAX(size, roots) : size;
}

/* Of the few trials at a huge rank count the first is the plain one, and the second has the last
 * root and differs in all else. */
static guint value_at_huge(const TrialSpace *space, Dimension dimension, guint index)
{
    guint size = space->sizes[dimension];
    if (dimension == TYPE && space->ranks > ENORMOUS)
        return 0; /* gaps keep ranges from merging, which takes half as much memory again */
    if (dimension == TYPE || (dimension == ROOT && space->plan->roots))
        return index % size;
    return index % 2 * (size - 1);
}

static gboolean is_new(const GArray *trials, guint from, const Case *trial)
{
    for (guint i = from; i < trials->len; i++)
        if (trial_equal(&g_array_index(trials, Case, i), trial))
            return FALSE;
    return TRUE;
}

/* How many trials come after the point's own, all of them varied. */
static guint count_extra_trials(const TrialSpace *space, const Point *point)
{
    if (!space->subject->loaded || space->ranks > HUGE_RANKS)
        return 0;
    return MIN((point->trials + 1) / 2,
               space->plan->dense ? MOST_VARIED : MOST_VARIED_ON_REAL_DATA);
}

static gboolean is_varied(const TrialSpace *space, const Point *point, guint64 seed, guint index)
{
    if (space->subject->loaded || space->ranks > HUGE_RANKS)
        return index >= point->trials;
    return (index > 0 || point->trials == 1) && mix_pair(seed, index) % VARIED_AMONG == 0;
}

static guint sample_point(const TrialSpace *space, const Point *point, GArray *trials)
{
    guint64 seed = mix_pair(space->ranks, point->large ? point->large->bytes : point->count);
    guint from = trials->len, ruled_out = 0;
    for (guint index = 0; index < point->trials + count_extra_trials(space, point); index++) {
        guint at[N_DIMENSIONS];
        for (Dimension d = 0; (int)d < N_DIMENSIONS; d++)
            at[d] = space->ranks > HUGE_RANKS
                        ? value_at_huge(space, d, index)
                        : variations_value_at(seed, d, space->sizes[d], index);
        Case trial = trial_at(space, point, at);
        variations_apply(space->plan, is_varied(space, point, seed, index), seed, index, &trial);
        if (!plan_applies(&trial)) {
            /* Spend the trial on what the algorithm does take. */
            ruled_out++;
            at[MODE] %= space->in_place_values;
            at[BLOCKS] = 0;
            trial = trial_at(space, point, at);
            variations_apply(space->plan, FALSE, seed, index, &trial);
            if (!plan_applies(&trial))
                continue;
        }
        if (is_new(trials, from, &trial))
            g_array_append_val(trials, trial);
    }
    return ruled_out;
}

guint plan_trials(const Plan *plan, const Subject *subject, int ranks, GArray *trials)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TrialSpace space = {.plan = plan, .subject = subject, .ranks = ranks, .text = text};
    measure_space(&space);
    if (space.sizes[ROOT] == 0)
        return 0;

    g_autoptr(GArray) counts = plan_counts(plan, subject, ranks);
    guint ruled_out = 0;
    for (guint i = 0; i < counts->len; i++) {
        gint64 count = g_array_index(counts, gint64, i);
        ruled_out += sample_point(
            &space, &(Point){count, NULL, sample_size(&space, count, counts->len)}, trials);
    }
    g_autoptr(GArray) sizes = large_sizes(plan, subject, ranks);
    for (guint i = 0; i < sizes->len; i++) {
        const LargeSize *size = &g_array_index(sizes, LargeSize, i);
        ruled_out += sample_point(&space, &(Point){0, size, size->trials}, trials);
    }
    return ruled_out;
}
