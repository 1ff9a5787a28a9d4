#include "sim/tools/check/shrink.h"

#include "models/support/lists.h"
#include "sim/support/interrupt.h"

/* Faults are sparse in both numbers, so small ones are all tried. Above them it halves. */
typedef struct {
    int dense_ranks; /* up to here, every count up to `counts_per_rank` times the ranks */
    int counts_per_rank;
    int every_ranks; /* up to here, every rank count with a few counts */
} Effort;

typedef struct {
    Support *support;
    const Plan *plan;
    Effort effort;
    FindingKind kind;
    Counterexample *best;
    GError *error;
} Shrinker;

/* Adopts the first of the trials that shows the fault. Clears the list. */
static gboolean adopt_first(Shrinker *search, TrialList *list)
{
    gboolean ran = !search->error && !interrupt_is_pending() && list->trials->len > 0 &&
                   support_run(search->support, list, "shrinking", &search->error);
    const Finding *found = &list->findings.first[search->kind];
    gboolean adopted = ran && found->message;
    if (adopted) {
        g_free(search->best->message);
        *search->best = trial_list_example(list, search->kind);
    }
    trial_list_clear(list);
    return adopted;
}

static void propose(const Shrinker *search, TrialList *list, Case trial)
{
    circumstances_trim(&trial);
    if (!trial_equal(&trial, &search->best->trial) && plan_applies(&trial))
        g_array_append_val(list->trials, trial);
}

static gboolean try_one(Shrinker *search, Case trial)
{
    TrialList list = trial_list_new();
    propose(search, &list, trial);
    return adopt_first(search, &list);
}

static Case resized(const Shrinker *search, int ranks, gint64 count)
{
    Case trial = search->best->trial;
    trial.ranks = ranks;
    trial.count = count;
    trial.root = MIN(trial.root, ranks - 1);
    return trial;
}

static void propose_roots(const Shrinker *search, TrialList *list, Case trial)
{
    propose(search, list, trial);
    if (!coll_collectives[trial.collective].rooted || search->plan->roots)
        return;
    int kept = trial.root;
    for (trial.root = 0; trial.root < MIN(trial.ranks, 2); trial.root++)
        if (trial.root != kept)
            propose(search, list, trial);
}

static gboolean try_rank_count(Shrinker *search, int ranks)
{
    Case found = search->best->trial;
    gint64 per_rank = ranks <= search->effort.dense_ranks ? search->effort.counts_per_rank : 0;
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_array_append_vals(counts, (gint64[]){found.count, ranks + 1}, 2);
    for (gint64 count = 0; count <= per_rank * ranks + 1; count++)
        g_array_append_val(counts, count);
    list_sort_unique(counts);

    TrialList list = trial_list_new();
    for (guint i = 0; i < counts->len; i++) {
        gint64 count = g_array_index(counts, gint64, i);
        if ((ranks < found.ranks || count < found.count) &&
            (coll_collectives[found.collective].has_data || count == 0))
            propose_roots(search, &list, resized(search, ranks, count));
    }
    return adopt_first(search, &list);
}

static void shrink_size(Shrinker *search)
{
    const Case *best = &search->best->trial;
    int ranks = 1;
    while (ranks <= MIN(best->ranks, search->effort.every_ranks) && !try_rank_count(search, ranks))
        ranks++;
    for (int passes = search->effort.every_ranks; passes + 1 < best->ranks;) {
        int middle = passes + (best->ranks - passes) / 2;
        if (!try_one(search, resized(search, middle, best->count)))
            passes = middle;
    }
    for (gint64 passes = -1; passes + 1 < best->count;) {
        gint64 middle = passes + (best->count - passes) / 2;
        if (!try_one(search, resized(search, best->ranks, middle)))
            passes = middle;
    }
}

/* What remains afterwards is what the fault needs. */
static void simplify(Shrinker *search)
{
    const Plan *plan = search->plan;
    Case earlier;
    if (circumstances_earlier_call(&search->best->trial, &earlier) &&
        plan->circumstances[CIRCUMSTANCE_CALLS] >> CALLS_SINGLE & 1)
        try_one(search, earlier);
    for (Circumstance which = 0; which < N_CIRCUMSTANCES; which++) {
        /* The values of each rise from the plainest. */
        Case trial = search->best->trial;
        for (int value = 0; value < search->best->trial.circumstances[which]; value++) {
            trial.circumstances[which] = value;
            if (plan->circumstances[which] >> value & 1)
                try_one(search, trial);
        }
    }
    for (int step = 0; step < 7; step++) {
        Case trial = search->best->trial;
        if (step == 0 && plan->op == PLAN_ANY)
            trial.op = CASE_OP_SUM;
        else if (step == 1 && plan->type == PLAN_ANY)
            trial.type = CASE_TYPE_DOUBLE;
        else if (step == 2 && plan->in_place == PLAN_ANY)
            trial.in_place = FALSE;
        else if (step == 3 && !plan->roots)
            trial.root = 0;
        else if (step == 4 && plan->blocks == PLAN_ANY)
            trial.blocks = CASE_BLOCKS_EQUAL;
        else if (step == 5 && plan->ppn == PLAN_ANY)
            trial.mapping = (Mapping){1, PLACEMENT_BLOCK};
        else if (step == 6 && plan->placement == PLAN_ANY)
            trial.mapping.placement = PLACEMENT_BLOCK;
        try_one(search, trial);
    }
}

gboolean shrink(Support *support, const Plan *plan, FindingKind kind, const Counterexample *found,
                Counterexample *smallest, GError **error)
{
    *smallest = (Counterexample){g_strdup(found->message), found->trial, found->engine};
    Shrinker search = {support, plan,     plan->dense ? (Effort){24, 4, 65} : (Effort){8, 2, 16},
                       kind,    smallest, NULL};
    shrink_size(&search);
    Case before = smallest->trial;
    simplify(&search);
    if (!trial_equal(&before, &smallest->trial) && before.ranks <= search.effort.dense_ranks)
        shrink_size(&search);
    if (interrupt_is_pending())
        g_clear_pointer(&smallest->message, g_free);
    if (search.error)
        g_propagate_error(error, search.error);
    return search.error == NULL;
}
