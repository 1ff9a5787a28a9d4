/* Rules for coll/tuned: the classic stream of integers, or JSON from 6.0, whose reader takes the
 * classic rank counts one block off. */
#include "models/library/export/writer.h"
#include "models/library/facts/open_mpi.h"
#include "models/support/json.h"

enum { DEFAULT_RADIX = 4 };

#define HAN_MODULE_TUNED "3"

typedef struct {
    int id;
    gint64 faninout, segment;
} Numbers;

static Numbers rule_numbers(const Library *library, const TableRow *row, const TableRule *rule)
{
    const char *spec = rule->algorithm;
    const LibraryAlgorithm *algorithm = library_algorithm_for(library, row->collective, spec);
    if (!algorithm)
        return (Numbers){0};
    /* 6.0 reads a radix there, and divides by it; older versions ignore it. */
    gboolean is_bruck = g_str_equal(row->collective, "allgather") && algorithm->id == 2;
    return (Numbers){algorithm->id,
                     library_algorithm_number(algorithm, "faninout", spec, is_bruck ? 2 : 0),
                     library_algorithm_number(algorithm, "seg_size", spec, 0)};
}

static void write_default_block(GString *text, int min_ranks)
{
    g_string_append_printf(text, "%d 1 # ranks from %d\n  0 0 0 0 # default\n", min_ranks,
                           min_ranks);
}

/* The first block also serves fewer ranks and the last more, so both ends need one that gives the
 * choice back. */
static void write_classic_collective(GString *text, const Library *library, const GPtrArray *rows)
{
    const TableRow *first = rows->pdata[0], *last = rows->pdata[rows->len - 1];
    gboolean lead = first->min_ranks > 1, trail = last->max_ranks < G_MAXINT;
    g_string_append_printf(text, "\n%d %u # %s: its id and how many blocks follow\n",
                           open_mpi_collective_id(first->collective), rows->len + lead + trail,
                           first->collective);
    if (lead)
        write_default_block(text, 1);
    for (guint i = 0; i < rows->len; i++) {
        const TableRow *row = rows->pdata[i];
        g_string_append_printf(text, "%d %u # ranks from %d\n", row->min_ranks, row->rules->len,
                               row->min_ranks);
        for (guint j = 0; j < row->rules->len; j++) {
            const TableRule *rule = row_rule(row, j);
            Numbers numbers = rule_numbers(library, row, rule);
            g_string_append_printf(
                text, "  %" G_GINT64_FORMAT " %d %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " # %s\n",
                rule->min_bytes, numbers.id, numbers.faninout, numbers.segment, rule->algorithm);
        }
    }
    if (trail)
        write_default_block(text, last->max_ranks + 1);
}

static JsonObject *json_block(const Library *library, const TableRow *row)
{
    JsonObject *block = json_object_new();
    json_object_set_int_member(block, "comm_size_min", row->min_ranks);
    if (row->max_ranks < G_MAXINT)
        json_object_set_int_member(block, "comm_size_max", row->max_ranks);
    JsonArray *rules = json_array_new();
    json_object_set_array_member(block, "rules", rules);
    for (guint i = 0; i < row->rules->len; i++) {
        Numbers numbers = rule_numbers(library, row, row_rule(row, i));
        JsonObject *rule = json_object_new();
        json_object_set_int_member(rule, "msg_size_min", row_rule(row, i)->min_bytes);
        if (i + 1 < row->rules->len)
            json_object_set_int_member(rule, "msg_size_max", row_rule(row, i + 1)->min_bytes - 1);
        json_object_set_int_member(rule, "alg", numbers.id);
        if (numbers.faninout)
            json_object_set_int_member(rule, "faninout", numbers.faninout);
        if (numbers.segment)
            json_object_set_int_member(rule, "seg_size", numbers.segment);
        json_array_add_object_element(rules, rule);
    }
    return block;
}

static void add_block(JsonArray *blocks, JsonObject *block, Occupancy occupancy)
{
    if (occupancy == OCCUPANCY_ONE_RANK_EACH || occupancy == OCCUPANCY_SINGLE_NODE)
        json_object_set_string_member(block, "comm_rank_distribution",
                                      occupancy == OCCUPANCY_SINGLE_NODE ? "single-node"
                                                                         : "one-per-node");
    json_array_add_object_element(blocks, block);
}

/* No distribution names shared nodes. Their blocks come last, after ones that catch all others. */
static JsonArray *json_blocks(const GPtrArray *parts, const Library *library,
                              const char *collective)
{
    JsonArray *blocks = json_array_new();
    for (guint i = 0; i < parts->len; i++) {
        const FilePart *part = parts->pdata[i];
        g_autoptr(GPtrArray) rows = export_rows(part->flat, collective, 1);
        if (part->occupancy == OCCUPANCY_SHARED_NODES && rows->len > 0) {
            g_autoptr(Table) rest = table_new();
            TableRow *any = table_add_row(rest, collective, 1, 1, G_MAXINT);
            table_row_add_rule(any, 0, TABLE_LIBRARY_DEFAULT);
            add_block(blocks, json_block(library, any), OCCUPANCY_ONE_RANK_EACH);
            add_block(blocks, json_block(library, any), OCCUPANCY_SINGLE_NODE);
        }
        for (guint j = 0; j < rows->len; j++)
            add_block(blocks, json_block(library, rows->pdata[j]), part->occupancy);
    }
    return blocks;
}

static void write_json(GString *text, const GPtrArray *parts, const Table *plan,
                       const Library *library)
{
    g_autoptr(JsonObject) root = json_object_new();
    JsonObject *collectives = json_object_new();
    json_object_set_int_member(root, "rule_file_version", 3);
    json_object_set_string_member(root, "module", "tuned");
    json_object_set_object_member(root, "collectives", collectives);
    g_autoptr(GPtrArray) names = export_collectives(plan);
    for (guint i = 0; i < names->len; i++)
        json_object_set_array_member(collectives, names->pdata[i],
                                     json_blocks(parts, library, names->pdata[i]));
    g_autofree char *json = json_object_to_text(root, TRUE);
    g_string_append_printf(text, "%s\n", g_strchomp(json));
}

static void write_classic(Export *export, const Table *plan, const Library *library)
{
    GString *text = export->text;
    g_autoptr(GPtrArray) collectives = export_collectives(plan);
    g_string_append_printf(text, "# Rules for %s, written by collsim.\n", library->title);
    export_append_scope(export, text, "# ", "\n");
    g_string_append_printf(text,
                           "# A block is its first rank count and how many rules follow.\n"
                           "# A rule is its first size in bytes, algorithm, fan-out and segment.\n"
                           "%u # collectives\n",
                           collectives->len);
    for (guint i = 0; i < collectives->len; i++) {
        g_autoptr(GPtrArray) rows = export_rows(plan, collectives->pdata[i], 1);
        write_classic_collective(text, library, rows);
    }
}

static void note_in_place(const Table *plan, Export *export)
{
    for (guint i = 0; i < plan->rows->len; i++) {
        const TableRow *row = plan->rows->pdata[i];
        if (row->rules->len > 1 && g_str_equal(row->collective, "allgather"))
            export_note(export, "allgather: an in-place call with a send count of 0 gets the first "
                                "rule, so all ranks must agree on the send size that MPI ignores");
    }
}

static gboolean han_serves(const Library *library, const char *collective)
{
    static const char *const served[] = {"allgather", "allreduce", "barrier", "bcast",
                                         "gather",    "reduce",    "scatter", NULL};
    return library->version >= 50 &&
           (g_strv_contains(served, collective) ||
            (library->version >= 60 && g_str_has_prefix(collective, "alltoall")));
}

/* Across nodes han outranks tuned, and a test on one node would not show it. A list of components
 * would also remove those that stage GPU buffers or survive failures, so han itself is asked to
 * hand over: by its own file where it can, and else at every rank count. */
static void steer_han(const Table *plan, const Table *upper, const ExportOptions *options,
                      Export *export)
{
    const Library *library = options->library;
    if (upper)
        export_han(upper, options, export);
    if (upper && library_next_composition(library, NULL, NULL))
        export_note(export, "the rules also fire on the steps of han's other collectives, and "
                            "where han steps aside for unequal nodes; neither was timed");
    g_autoptr(GPtrArray) collectives = export_steered_collectives(plan, library);
    for (guint i = 0; i < collectives->len; i++) {
        if (!han_serves(library, collectives->pdata[i]) ||
            (upper && library_next_composition(library, collectives->pdata[i], NULL)))
            continue;
        g_autofree char *flag = g_strdup_printf(
            "--mca coll_han_%s_dynamic_global_communicator_module ", (char *)collectives->pdata[i]);
        export_flag(export, flag, HAN_MODULE_TUNED);
        export_note(export, "han hands the collectives that the flags name to tuned, at every rank "
                            "count; it keeps the others, whose steps within and between nodes also "
                            "follow the rules");
    }
    export_note(export,
                "a component that a site ranks above tuned, such as hcoll or ucc, keeps its "
                "collectives; --mca coll_NAME_priority 0 gives them to the rules");
}

void export_open_mpi(const GPtrArray *parts, const ExportOptions *options, Export *export)
{
    g_autoptr(Table) plan = export_all_rows(parts);
    const Library *library = options->library;
    if (library->version >= OPEN_MPI_JSON_SINCE)
        write_json(export->text, parts, plan, library);
    else
        write_classic(export, plan, library);

    export_flag(export, "--mca coll_tuned_use_dynamic_rules ", "1");
    export_flag(export, "--mca coll_tuned_dynamic_rules_filename ", options->path);
    steer_han(plan, ((const FilePart *)parts->pdata[parts->len - 1])->upper, options, export);
    int radix = library_job_for_table(library, plan).bcast_radix;
    if (radix && radix != DEFAULT_RADIX) {
        g_autofree char *value = g_strdup_printf("%d", radix);
        export_flag(export, "--mca " OPEN_MPI_RADIX_VARIABLE " ", value);
        export_note(export,
                    "bcast: the knomial radix of %d is in the flags, not the rules, and also "
                    "applies where the default chooses knomial",
                    radix);
    }
    note_in_place(plan, export);
}
