/* From a table to what one library can follow, with a note for everything that is lost. */
#include "models/library/export/substitute.h"
#include "models/library/facts/algorithm.h"
#include "models/library/facts/faults.h"
#include "models/support/json.h"
#include "models/support/json_members.h"
#include "models/support/units.h"

/* Files are keyed on bytes alone, so the rows of the commonest element speak for all. */
enum { PREFERRED_ELEMENT = 8 };

/* The rules that lost one algorithm to one obstacle. */
typedef struct {
    char *algorithm;
    Obstacle obstacle;
    double worst;
} Loss;

typedef struct {
    const Table *table, *part;
    const ExportOptions *options;
    Export *export;
    Table *plan;
    int ppn;
    Hazards assumed;
    GArray *samples;
    GArray *losses;
} Planner;

static gboolean tuned_for_target(const Planner *planner)
{
    return g_strcmp0(planner->table->library, planner->options->library->name) == 0;
}

static void record_loss(Planner *planner, char *algorithm, Obstacle obstacle, double ratio)
{
    for (guint i = 0; i < planner->losses->len; i++) {
        Loss *loss = &g_array_index(planner->losses, Loss, i);
        if (loss->obstacle == obstacle && g_str_equal(loss->algorithm, algorithm)) {
            loss->worst = MAX(loss->worst, ratio);
            return;
        }
    }
    g_array_append_vals(planner->losses, &(Loss){algorithm, obstacle, ratio}, 1);
}

static void note_loss(const Planner *planner, const char *collective, const Loss *loss)
{
    static const char *const reasons[N_OBSTACLES] = {
        [OBSTACLE_INEXPRESSIBLE] = "cannot be asked for",
        [OBSTACLE_FAILS] = "would abort at some of the row's rank counts in",
        [OBSTACLE_REORDERS] = "would give wrong results for a non-commutative operation with",
        [OBSTACLE_MIXED_TYPES] = "would hang or fail for mixed datatypes with",
        [OBSTACLE_FAULT] = "would fail on some legal calls, which `list --library` names, with",
        [OBSTACLE_SHARED_VALUE] = "takes one radix for all rules, which is not that of"};
    static const char *const remedies[N_OBSTACLES] = {
        [OBSTACLE_REORDERS] = "; --assume-commutative would keep it",
        [OBSTACLE_MIXED_TYPES] = "; --assume-uniform-types would keep it"};
    char ratio[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(ratio, sizeof ratio, "%.2f", loss->worst);
    g_autofree char *cost =
        loss->worst > 0
            ? g_strdup_printf("where timed, its replacement takes up to %sx as long", ratio)
            : g_strdup("it is replaced, at a cost that the table has no timings for");
    export_note(planner->export, "%s: %s %s %s; %s%s", collective, planner->options->library->title,
                reasons[loss->obstacle], loss->algorithm, cost,
                remedies[loss->obstacle] ? remedies[loss->obstacle] : "");
}

/* The value that most rules of `rows` give the parameter that they must share. */
static gint64 commonest_shared_value(const Library *library, const GPtrArray *row_list)
{
    TableRow *const *rows = (TableRow *const *)row_list->pdata;
    g_autoptr(GHashTable) votes = g_hash_table_new(NULL, NULL);
    int best = 0, most = 0;
    for (guint i = 0; i < row_list->len; i++) {
        for (guint j = 0; j < rows[i]->rules->len; j++) {
            int value = (int)library_shared_value(library, rows[i]->collective,
                                                  row_rule(rows[i], j)->algorithm);
            int count = GPOINTER_TO_INT(g_hash_table_lookup(votes, GINT_TO_POINTER(value))) + 1;
            g_hash_table_insert(votes, GINT_TO_POINTER(value), GINT_TO_POINTER(count));
            if (value && count > most) {
                best = value;
                most = count;
            }
        }
    }
    /* A stand-in must not bring in a radix of its own. */
    const LibraryAlgorithm *algorithm = NULL;
    while (!best && (algorithm = library_next_algorithm(library, rows[0]->collective, algorithm)))
        best = algorithm->equals
                   ? (int)library_shared_value(library, algorithm->collective, algorithm->equals)
                   : 0;
    return best;
}

/* Says where the library would not run `rule` as the table means it. */
static void note_redirects(const Planner *planner, const TableRow *row, const TableRule *rule)
{
    const Library *library = planner->options->library;
    const LibraryAlgorithm *algorithm =
        library_algorithm_for(library, row->collective, rule->algorithm);
    if (!algorithm)
        algorithm = export_composition(library, row->collective, rule->algorithm);
    if (!algorithm || tuned_for_target(planner))
        return;
    if (algorithm->inner[0].collective)
        export_note(planner->export,
                    "%s: the inner calls of %s follow the file's other rules or the default, "
                    "whatever the table gives them",
                    row->collective, algorithm->equals);
    gint64 count = MAX(1, (rule->min_bytes - 1) / row->element_bytes + 1);
    for (int below = 0; below < 2 && row->max_ranks - below >= row->min_ranks; below++) {
        LibraryCall call = {row->collective,
                            row->max_ranks - below,
                            MIN(count, G_MAXINT),
                            row->element_bytes,
                            TRUE,
                            .nodes = library_nodes(row->max_ranks - below, planner->ppn, FALSE)};
        const LibraryRedirect *redirect =
            library_algorithm_redirect(algorithm, &call, rule->algorithm);
        if (redirect)
            export_note(planner->export,
                        "%s: %s does not run %s for %s; tune with --library %s to allow for that",
                        row->collective, library->title, algorithm->equals,
                        library_condition_text(redirect->when), library->name);
    }
}

static void plan_rule(Planner *planner, const RowExport *from, guint index, TableRow *to)
{
    const TableRow *row = from->row;
    const TableRule *rule = row_rule(row, index);
    Obstacle obstacle = substitute_obstacle(from, rule->algorithm);
    if (obstacle != OBSTACLE_NONE) {
        gint64 end = index + 1 < row->rules->len ? row_rule(row, index + 1)->min_bytes : G_MAXINT64;
        record_loss(planner, rule->algorithm, obstacle, substitute_rule(from, rule, end, to));
        return;
    }
    /* Only MPICH's file can tell operations apart. */
    const char *ordered = from->library->family == LIBRARY_MPICH ? rule->ordered_algorithm : NULL;
    if (ordered && substitute_obstacle(from, ordered) != OBSTACLE_NONE)
        ordered = NULL;
    substitute_append(to, rule->min_bytes, rule->algorithm, ordered);
    note_redirects(planner, row, rule);
}

static void note_assumptions(const Planner *planner, const TableRow *row)
{
    Hazards hazards = 0;
    for (guint i = 0; i < row->rules->len; i++) {
        const Library *library = planner->options->library;
        const char *algorithm = row_rule(row, i)->algorithm;
        hazards |= library_hazards(library, row->collective, algorithm, row->max_ranks);
        const LibraryFault *fault = library_fault(library, row->collective, algorithm);
        if (fault)
            export_note(
                planner->export,
                "%s: CRASHES OR WRONG RESULTS for %s: %s has this fault wherever it runs %s",
                row->collective, fault->calls, library->title, fault->algorithm);
    }
    if (hazards & HAZARD_NONCOMMUTATIVE)
        export_note(planner->export,
                    "%s: WRONG RESULTS, without an error, for any non-commutative operation: the "
                    "file assumes that there is none",
                    row->collective);
    if (hazards & HAZARD_MIXED_TYPES)
        export_note(planner->export,
                    "%s: HANGS, ABORTS OR WRONG RESULTS for mixed datatypes: the file assumes that "
                    "all ranks of a call send and receive with the same datatype",
                    row->collective);
}

static void plan_row(Planner *planner, const TableRow *row, gint64 shared_value)
{
    const Library *library = planner->options->library;
    g_autoptr(GArray) points = evidence_points(planner->samples, row);
    RowExport from = {library,
                      tuned_for_target(planner),
                      planner->assumed,
                      planner->ppn,
                      row,
                      points,
                      shared_value,
                      .composes = planner->part != planner->table && planner->ppn > 1};
    TableRow *to = table_add_row(planner->plan, row->collective, row->element_bytes, row->min_ranks,
                                 row->max_ranks);
    for (guint i = 0; i < row->rules->len; i++)
        plan_rule(planner, &from, i, to);
    if (to->rules->len > 1 && !library_rules_see_size(library, row->collective)) {
        g_ptr_array_set_size(to->rules, 0);
        table_row_add_rule(to, 0, substitute_for_all_sizes(&from));
        export_note(planner->export,
                    "%s: %s cannot choose safely by size, so each rank count gets the algorithm "
                    "that is best over all sizes, or the default",
                    row->collective, library->title);
    }
    note_assumptions(planner, to);
}

static void note_other_elements(const Planner *planner, const TableRow *kept)
{
    for (guint i = 0; i < planner->part->rows->len; i++) {
        const TableRow *row = planner->part->rows->pdata[i];
        if (!g_str_equal(row->collective, kept->collective) ||
            row->element_bytes == kept->element_bytes || row->min_ranks > kept->max_ranks ||
            row->max_ranks < kept->min_ranks)
            continue;
        guint own = row->rules->len;
        for (guint j = 0; j < own + kept->rules->len; j++) {
            gint64 bytes = (j < own ? row_rule(row, j) : row_rule(kept, j - own))->min_bytes;
            const char *wanted = table_row_find_rule(row, bytes)->algorithm;
            if (!g_str_equal(wanted, table_row_find_rule(kept, bytes)->algorithm))
                export_note(planner->export,
                            "%s: the file is keyed on bytes and follows the rows for %d-byte "
                            "elements; where those for %d-byte elements choose %s, that is lost",
                            row->collective, kept->element_bytes, row->element_bytes, wanted);
        }
    }
}

/* Rank counts past either end are planned apart: an algorithm may be fit for the row and not for
 * them. */
static void plan_rows(Planner *planner, GPtrArray *rows)
{
    const Library *library = planner->options->library;
    const TableRow *first = rows->pdata[0], *last = rows->pdata[rows->len - 1];
    gboolean everywhere = planner->options->extrapolate;
    /* A single rank has nothing to gain, and few algorithms are written for it. */
    int low = everywhere
                  ? 2
                  : MAX(2, json_member_count(planner->part->source, "min_ranks", first->min_ranks));
    int high = everywhere ? G_MAXINT
                          : json_member_count(planner->part->source, "max_ranks", last->max_ranks);
    g_autoptr(GPtrArray) at_any_ppn =
        export_rows(planner->table, first->collective, first->element_bytes);
    gint64 shared = commonest_shared_value(library, at_any_ppn);
    for (guint i = 0; i <= rows->len; i++) {
        TableRow row = i < rows->len ? *(TableRow *)rows->pdata[i] : *last;
        if (i == rows->len && last->max_ranks >= high)
            break;
        row.min_ranks =
            i == 0 ? low : MAX(low, i < rows->len ? row.min_ranks : last->max_ranks + 1);
        row.max_ranks = i < rows->len ? MIN(high, row.max_ranks) : high;
        if (row.min_ranks > row.max_ranks)
            continue;
        plan_row(planner, &row, shared);
        note_other_elements(planner, &row);
    }
    if (!everywhere && planner->part == planner->table)
        export_note(planner->export,
                    "outside the tuned %d..%d ranks the library decides; --extrapolate applies the "
                    "nearest rules there",
                    low, high);
}

static void note_gain(JsonObject *entry, const char *key, const char *calls, const char *option,
                      Export *export)
{
    JsonObject *gain = json_need_object(entry, key, NULL);
    const char *collective = json_need_string(entry, "collective", NULL);
    double largest = 0;
    char ratio[G_ASCII_DTOSTR_BUF_SIZE];
    int ppn = json_member_count(entry, "ppn", 0);
    g_autofree char *where = ppn > 1 ? g_strdup_printf(" at ppn %d", ppn) : g_strdup("");
    if (gain && collective && json_need_number(gain, "largest", 1.01, 1e9, &largest, NULL))
        export_note(export,
                    "%s: the table holds only algorithms that are safe for %s; tune %s would gain "
                    "up to %sx%s",
                    collective, calls, option,
                    g_ascii_formatd(ratio, sizeof ratio, "%.2f", largest), where);
}

/* The tuner has left the unsafe algorithms out already, and has recorded what that costs. */
static void note_held_back(const Table *table, Export *export)
{
    JsonArray *gains = json_need_objects(table->source, "gains", NULL);
    for (guint i = 0; gains && i < json_array_get_length(gains); i++) {
        JsonObject *entry = json_array_get_object_element(gains, i);
        note_gain(entry, "if_commutative", "every operation", "--assume-commutative", export);
        note_gain(entry, "if_uniform_types", "mixed datatypes", "--assume-uniform-types", export);
    }
}

Table *export_plan(const Table *table, const Table *part, const ExportOptions *options,
                   Export *export)
{
    const Library *library = options->library;
    Planner planner = {
        table,
        part,
        options,
        export,
        table_new(),
        .ppn = MAX(table_ppn(part), 1),
        .assumed = hazards_assumed(options->assume_commutative || table->assume_commutative,
                                   options->assume_uniform_types || table->assume_uniform_types)};
    if (table->library && !tuned_for_target(&planner))
        export_note(export,
                    "the table was tuned for %s; where it keeps the default, %s runs its own",
                    table->library, library->title);
    if (tuned_for_target(&planner))
        note_held_back(table, export);
    g_autoptr(GPtrArray) collectives = export_collectives(part);
    for (guint i = 0; i < collectives->len; i++) {
        const char *collective = collectives->pdata[i];
        if (!library_next_algorithm(library, collective, NULL)) {
            export_note(export, "%s: left out, since %s offers no choice for it", collective,
                        library->title);
            continue;
        }
        g_autoptr(GPtrArray) rows = export_rows(part, collective, PREFERRED_ELEMENT);
        int element_bytes = ((const TableRow *)rows->pdata[0])->element_bytes;
        g_autoptr(GArray) samples = evidence_samples(part, collective, element_bytes);
        g_autoptr(GArray) losses = g_array_new(FALSE, FALSE, sizeof(Loss));
        planner.samples = samples;
        planner.losses = losses;
        plan_rows(&planner, rows);
        for (guint j = 0; j < losses->len; j++)
            note_loss(&planner, collective, &g_array_index(losses, Loss, j));
    }
    return planner.plan;
}
