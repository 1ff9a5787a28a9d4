#include "sim/tools/tune/merge.h"

#include "sim/tools/tune/refine.h"

/* The candidate of `follower` that the rules of `leader` name at a point, or -1. */
static int prescribed(const Sheet *leader, const Sheet *follower, const Point *point)
{
    int at = 0;
    while (at + 1 < (int)leader->points->len &&
           refine_threshold(leader, at + 1) <= sheet_bytes(follower, point->count))
        at++;
    return sheet_find(follower, sheet_candidate(leader, sheet_point(leader, at)->chosen)->text);
}

/* A library swaps algorithms below a count that grows with the ranks, so a rule is most at risk
 * where it starts. */
static gboolean starts_are_eligible(const Sheet *leader, const Sheet *follower)
{
    int element_bytes = leader->search->space.element_bytes;
    for (int at = 1; at < (int)leader->points->len; at++) {
        int chosen = sheet_point(leader, at)->chosen;
        if (chosen == sheet_point(leader, at - 1)->chosen)
            continue;
        int named = sheet_find(follower, sheet_candidate(leader, chosen)->text);
        if (named < 0 ||
            !sheet_is_eligible(follower, named, refine_threshold(leader, at) / element_bytes))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_confirmed(const Point *point, int candidate)
{
    const Trial *trial = point->cells[candidate].trial;
    return trial && trial->confirmed;
}

/* Whether the rules of `leader` tie with the best, or are expected to, at all points of `follower`.
 * If so, queues what would make sure. */
static gboolean serves(const Sheet *leader, const Sheet *follower)
{
    if (!starts_are_eligible(leader, follower))
        return FALSE;
    for (int at = 0; at < (int)follower->points->len; at++) {
        const Point *point = sheet_point(follower, at);
        int named = prescribed(leader, follower, point);
        if (named < 0 || (named != point->chosen &&
                          !sheet_ties(follower, point, named, follower->search->tolerance)))
            return FALSE;
        /* A user's function was only asked about the sizes that it won. */
        if (named != point->chosen && sheet_candidate(follower, named)->kind == CANDIDATE_LOADED)
            return FALSE;
    }
    for (int at = 0; at < (int)follower->points->len; at++) {
        const Point *point = sheet_point(follower, at);
        Trial *trial = point->cells[prescribed(leader, follower, point)].trial;
        if (trial)
            lab_advance(follower->search->lab, trial);
    }
    return TRUE;
}

static gboolean all_confirmed(const Sheet *sheet)
{
    for (int at = 0; at < (int)sheet->points->len; at++) {
        if (!is_confirmed(sheet_point(sheet, at), sheet_point(sheet, at)->chosen))
            return FALSE;
    }
    return TRUE;
}

/* A row's evidence speaks for all its ranks, so confirmed and unconfirmed spans stay apart. */
static gboolean may_join(const Sheet *left, const Sheet *right)
{
    return !is_power_of_two(left->span.max) && !is_power_of_two(right->span.min) &&
           all_confirmed(left) == all_confirmed(right) &&
           span_holds_sample(&left->span) == span_holds_sample(&right->span);
}

static gboolean serves_all(const Sheet *leader, const GPtrArray *sheets, guint first, guint last,
                           gboolean *verdict, GError **error)
{
    Lab *lab = leader->search->lab;
    *verdict = TRUE;
    for (guint i = first; i <= last && *verdict; i++) {
        while (sheets->pdata[i] != leader && (*verdict = serves(leader, sheets->pdata[i])) &&
               lab_has_queue(lab)) {
            if (!lab_run(lab, error))
                return FALSE;
        }
    }
    return TRUE;
}

GArray *merge_sheets(const GPtrArray *sheets, GError **error)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
    for (guint i = 0, first = 0; i < sheets->len; i++) {
        const Sheet *sheet = sheets->pdata[i];
        gboolean joins = FALSE;
        if (i > 0 && may_join(sheets->pdata[i - 1], sheet)) {
            Group *open = &g_array_index(groups, Group, groups->len - 1);
            const Sheet *leaders[] = {open->sheet, sheet};
            for (guint j = 0; j < G_N_ELEMENTS(leaders) && !joins; j++) {
                if (!serves_all(leaders[j], sheets, first, i, &joins, error))
                    return NULL;
                if (joins)
                    *open = (Group){leaders[j], open->min_ranks, sheet->span.max};
            }
        }
        if (!joins) {
            Group group = {sheet, sheet->span.min, sheet->span.max};
            g_array_append_val(groups, group);
            first = i;
        }
    }
    return g_steal_pointer(&groups);
}
