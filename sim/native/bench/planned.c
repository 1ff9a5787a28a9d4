#include "sim/native/bench/planned.h"

#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/decision/library_case.h"
#include "sim/decision/plan_file.h"
#include "sim/native/bench/installed.h"
#include "sim/support/note.h"

GArray *planned_team(const Case *call, const CollSession *world)
{
    const CollNodeMap *map = world->node_map;
    g_autoptr(GArray) team = g_array_new(FALSE, FALSE, sizeof(int));
    for (int rank = 0; !call->mapping.ppn && rank < MIN(call->ranks, world->ranks); rank++)
        g_array_append_val(team, rank);
    for (int node = 0; call->mapping.ppn && node < map->nodes; node++) {
        int wanted = MIN(call->mapping.ppn, call->ranks - (int)team->len);
        if (map->first[node + 1] - map->first[node] >= wanted)
            g_array_append_vals(team, &map->members[map->first[node]], wanted);
    }
    return (int)team->len == call->ranks ? g_steal_pointer(&team) : NULL;
}

/* Other nodes may not see the file. Only rank 0 learns why it could not be read. */
static char *share_file(const char *path, int rank, GError **error)
{
    char *text = rank == 0 ? files_read_text(path, error) : NULL;
    int size = text ? (int)strlen(text) + 1 : 0;
    MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    text = rank == 0 ? text : g_malloc(size);
    MPI_Bcast(text, size, MPI_CHAR, 0, MPI_COMM_WORLD);
    return text;
}

/* A time must not carry the name of an algorithm that the library swapped for another. */
static char *describe_redirect(const BenchItem *item, const GArray *team, const CollNodeMap *map)
{
    g_autofree int *on_node = g_new0(int, map->nodes);
    Case placed = item->call;
    placed.mapping.ppn = 1;
    for (guint i = 0; i < team->len; i++) {
        int *count = &on_node[map->node_of[g_array_index(team, int, i)]];
        ++*count;
        placed.mapping.ppn = MAX(placed.mapping.ppn, *count);
    }
    LibraryCall call = library_case_call(NULL, &placed);
    const LibraryAlgorithm *algorithm = item->forced.algorithm;
    for (const LibraryRedirect *redirect = algorithm->redirects; redirect->instead; redirect++) {
        gboolean on_place = redirect->when == WHEN_IN_PLACE || redirect->when == WHEN_NOT_IN_PLACE;
        if (on_place
                ? item->call.in_place == (redirect->when == WHEN_IN_PLACE)
                : !g_str_has_prefix(redirect->instead, LIBRARY_ACTS_AS) &&
                      redirect == library_algorithm_redirect(algorithm, &call, item->forced.spec))
            return g_strdup_printf("%s does not run %s with %s", item->forced.library->title,
                                   algorithm->name, library_condition_text(redirect->when));
    }
    return NULL;
}

static gboolean fit_item(BenchItem *item, const CollSession *world, guint *beyond_job,
                         GError **error)
{
    if (item->forced.library && !installed_can_force(&item->forced, error))
        return FALSE;
    g_autoptr(GArray) team = planned_team(&item->call, world);
    g_autofree char *obstacle = NULL;
    *beyond_job += !team;
    if (!team && item->call.mapping.ppn)
        obstacle = g_strdup_printf("needs a job with %d ranks at %d a node", item->call.ranks,
                                   item->call.mapping.ppn);
    else if (!team)
        obstacle = g_strdup_printf("needs a job with %d ranks", item->call.ranks);
    else if (item->forced.library && item->forced.algorithm)
        obstacle = describe_redirect(item, team, world->node_map);
    item->obstacle = g_intern_string(obstacle);
    return TRUE;
}

GArray *planned_items(const BenchOptions *options, const CollSession *world, GError **error)
{
    const char *path = options->plan;
    CaseType type;
    if (!sweep_options_type(&options->sweep, &type, error))
        return NULL;
    g_autofree char *text = share_file(path, world->rank, error);
    g_autoptr(GArray) rows = text ? plan_file_parse(text, path, type, error) : NULL;
    if (!rows || !sweep_check_size(rows->len, error))
        return NULL;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(BenchItem));
    guint beyond_job = 0;
    for (guint i = 0; i < rows->len; i++) {
        const PlanRow *row = &g_array_index(rows, PlanRow, i);
        BenchItem item = {PROBE_NONE, row->call, .forced = row->forced};
        if (!bench_complete_case(&item.call, options, error) ||
            !fit_item(&item, world, &beyond_job, error)) {
            g_prefix_error(error, "%s:%d: ", path, row->line);
            return NULL;
        }
        g_array_append_val(items, item);
    }
    if (beyond_job == rows->len) {
        fail_input(error, "%s: no row fits the %d ranks that were started; the first %s", path,
                   world->ranks, g_array_index(items, BenchItem, 0).obstacle);
        return NULL;
    }
    if (beyond_job)
        note("warning: the job lacks the ranks or nodes for %u of the %u rows of %s", beyond_job,
             rows->len, path);
    return g_steal_pointer(&items);
}
