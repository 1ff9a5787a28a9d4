/* A table's layouts, grouped as a library's file can tell them apart. */
#include <math.h>

#include "models/library/export/compromise.h"
#include "models/library/facts/open_mpi.h"

typedef struct {
    const Table *table;
    const ExportOptions *options;
    Export *export;
    GPtrArray *layouts, *parts;
    GArray *steps;
    const Table *step_plan;
} Grouping;

static void part_free(gpointer data)
{
    FilePart *part = data;
    table_free(part->flat);
    table_free(part->upper);
    g_free(part);
}

/* The leaders have a node each. */
static gboolean sees_step(Occupancy occupancy, const StepRange *step)
{
    return occupancy == OCCUPANCY_ANY ||
           occupancy ==
               (step->level == COMM_NODE ? OCCUPANCY_SINGLE_NODE : OCCUPANCY_ONE_RANK_EACH);
}

/* For the layouts of that occupancy, or for `only`. */
static FilePart *add_part(const Grouping *grouping, Occupancy occupancy, const Layout *only)
{
    const Library *library = grouping->options->library;
    g_autoptr(GPtrArray) layouts = g_ptr_array_new();
    for (guint i = 0; i < grouping->layouts->len; i++) {
        Layout *layout = grouping->layouts->pdata[i];
        if (only ? layout == only : occupancy == OCCUPANCY_ANY || layout->occupancy == occupancy)
            g_ptr_array_add(layouts, layout);
    }
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(StepRange));
    for (guint i = 0; i < grouping->steps->len; i++) {
        const StepRange *step = &g_array_index(grouping->steps, StepRange, i);
        if (sees_step(occupancy, step))
            g_array_append_vals(steps, step, 1);
    }
    FilePart *part = g_new(FilePart, 1);
    *part = (FilePart){occupancy, .flat = table_new(), .upper = table_new()};
    Audience audience = {library, layouts, steps, grouping->step_plan,
                         g_strcmp0(grouping->table->library, library->name) == 0};
    g_autoptr(GPtrArray) collectives = export_collectives(grouping->table);
    for (guint i = 0; i < collectives->len; i++)
        compromise_find(&audience, collectives->pdata[i], part, grouping->export);
    g_ptr_array_add(grouping->parts, part);
    return part;
}

static int between(int low, int high)
{
    return (int)sqrt((double)low * high);
}

/* Between two listed ppn the nearer one holds, as in `select`. The lowest keeps whatever fills
 * more than half of its nodes, since a last node may be partial. */
static void add_part_for_ppn(const Grouping *grouping, const Layout *layout)
{
    gboolean everywhere = grouping->options->extrapolate;
    FilePart *part = add_part(grouping, OCCUPANCY_SHARED_NODES, layout);
    part->min_ppn = everywhere ? 2 : layout->ppn / 2 + 1;
    part->max_ppn = everywhere ? G_MAXINT : layout->ppn;
    part->min_nodes = everywhere ? 2 : layout->min_nodes;
    part->max_nodes = everywhere ? G_MAXINT : layout->max_nodes;
    for (guint i = grouping->layouts->len; i-- > 0;) {
        const Layout *other = grouping->layouts->pdata[i];
        if (other->occupancy != OCCUPANCY_SHARED_NODES)
            continue;
        if (other->ppn > layout->ppn)
            part->max_ppn = between(layout->ppn, other->ppn);
        if (other->ppn < layout->ppn) {
            part->min_ppn = between(other->ppn, layout->ppn) + 1;
            break;
        }
    }
}

static void add_parts(const Grouping *grouping)
{
    const Library *library = grouping->options->library;
    gboolean is_open_mpi = library->family == LIBRARY_OPEN_MPI;
    if (is_open_mpi && library->version < OPEN_MPI_JSON_SINCE) {
        add_part(grouping, OCCUPANCY_ANY, NULL);
        return;
    }
    add_part(grouping, OCCUPANCY_ONE_RANK_EACH, NULL);
    add_part(grouping, OCCUPANCY_SINGLE_NODE, NULL);
    if (is_open_mpi)
        add_part(grouping, OCCUPANCY_SHARED_NODES, NULL);
    for (guint i = 0; !is_open_mpi && i < grouping->layouts->len; i++) {
        const Layout *layout = grouping->layouts->pdata[i];
        if (layout->occupancy == OCCUPANCY_SHARED_NODES)
            add_part_for_ppn(grouping, layout);
    }
}

/* Steps were timed with the nearest row for one rank a node, also beyond the tuned ranks. */
static Table *plan_for_steps(const Table *table, const ExportOptions *options)
{
    ExportOptions everywhere = *options;
    everywhere.extrapolate = TRUE;
    g_autoptr(Export) unheard = export_new();
    g_autoptr(GPtrArray) layouts = layouts_of(table, &everywhere, unheard);
    Layout *first = layouts->len ? layouts->pdata[0] : NULL;
    return first && first->occupancy == OCCUPANCY_ONE_RANK_EACH ? g_steal_pointer(&first->plan)
                                                                : NULL;
}

/* A table for one rank a node alone is also used on a single node, where MPICH and UCC would not
 * otherwise follow it. */
static gboolean follows_nodes(const Table *table, const Library *library)
{
    g_autoptr(GArray) ppns = table_ppns(table);
    return !table->from_version_1 && ppns->len > 0 &&
           (library->family == LIBRARY_OPEN_MPI || g_array_index(ppns, int, ppns->len - 1) > 1);
}

GPtrArray *export_parts(const Table *table, const ExportOptions *options, Export *export)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    if (!follows_nodes(table, options->library)) {
        FilePart whole = {OCCUPANCY_ANY, .flat = export_plan(table, table, options, export)};
        g_ptr_array_add(parts, g_memdup2(&whole, sizeof whole));
        return parts;
    }
    g_autoptr(GPtrArray) layouts = layouts_of(table, options, export);
    g_autoptr(GArray) steps = steps_reached(options->library, layouts);
    g_autoptr(Table) step_plan = steps->len ? plan_for_steps(table, options) : NULL;
    add_parts(&(Grouping){table, options, export, layouts, parts, steps, step_plan});
    export->follows_nodes = TRUE;
    if (!options->extrapolate)
        export_note(export, "outside the tuned ranks the library decides; --extrapolate applies "
                            "the nearest rules there");
    return parts;
}
