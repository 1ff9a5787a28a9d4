#include "models/library/export/steps.h"

#include "models/library/facts/algorithm.h"

static gint64 times(gint64 bytes, gint64 factor)
{
    return bytes > G_MAXINT64 / factor ? G_MAXINT64 : bytes * factor;
}

/* `calls` has the ranks and sizes of the whole calls. */
static StepRange step_range(const Layout *layout, const LibraryAlgorithm *composition,
                            const LibraryInnerCall *inner, StepRange calls)
{
    int ppn = layout->ppn;
    StepRange step = {inner->collective, inner->level, ppn, ppn, calls.min_bytes, calls.max_bytes};
    if (inner->level == COMM_LEADERS) {
        step.min_ranks = (calls.min_ranks - 1) / ppn + 1;
        step.max_ranks = (calls.max_ranks - 1) / ppn + 1;
    }
    if (inner->part == PART_SEGMENT || inner->part == PART_TAIL) {
        step.min_bytes = 0;
        step.max_bytes = MIN(calls.max_bytes, composition->segment);
    } else if (inner->part != PART_WHOLE) {
        gboolean all = inner->part == PART_ALL_BLOCKS;
        step.min_bytes = times(calls.min_bytes, all ? calls.min_ranks : ppn);
        step.max_bytes = times(calls.max_bytes, all ? calls.max_ranks : ppn);
    }
    return step;
}

static void add_steps(GArray *steps, const Library *library, const Layout *layout,
                      const LibraryAlgorithm *composition, StepRange calls)
{
    calls.min_ranks = (int)MAX(calls.min_ranks, (gint64)(layout->min_nodes - 1) * layout->ppn + 1);
    calls.max_ranks = (int)MIN(calls.max_ranks, (gint64)layout->max_nodes * layout->ppn);
    if (!composition || layout->occupancy != OCCUPANCY_SHARED_NODES ||
        calls.min_ranks > calls.max_ranks)
        return;
    for (const LibraryInnerCall *inner = composition->inner; inner->collective; inner++) {
        if (inner->shared_buffers || inner->nonblocking)
            continue;
        StepRange step = step_range(layout, composition, inner, calls);
        if (!library_rules_see_size(library, step.collective)) {
            step.min_bytes = 0;
            step.max_bytes = G_MAXINT64;
        }
        g_array_append_val(steps, step);
    }
}

/* Any rule may have to give way to the default, and one layout's composition may serve another. */
static void add_row_steps(GArray *steps, const Library *library, const GPtrArray *layouts,
                          const Layout *own, const TableRow *row)
{
    StepRange calls = {row->collective, COMM_WHOLE, row->min_ranks, row->max_ranks, 0, G_MAXINT64};
    const LibraryAlgorithm *composition = NULL;
    while ((composition = library_next_composition(library, row->collective, composition))) {
        if (export_is_default_composition(library, composition))
            add_steps(steps, library, own, composition, calls);
    }
    for (guint i = 0; i < row->rules->len; i++) {
        composition = export_composition(library, row->collective, row_rule(row, i)->algorithm);
        calls.min_bytes = row_rule(row, i)->min_bytes;
        calls.max_bytes = row_last_byte(row, i);
        for (guint j = 0; j < layouts->len; j++)
            add_steps(steps, library, layouts->pdata[j], composition, calls);
    }
}

GArray *steps_reached(const Library *library, const GPtrArray *layouts)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(StepRange));
    for (guint i = 0; i < layouts->len; i++) {
        const Layout *layout = layouts->pdata[i];
        for (guint j = 0; j < layout->plan->rows->len; j++)
            add_row_steps(steps, library, layouts, layout, layout->plan->rows->pdata[j]);
    }
    return steps;
}
