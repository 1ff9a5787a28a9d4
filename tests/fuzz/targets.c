#include "tests/fuzz/targets.h"

#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "models/calibration/measurements.h"
#include "models/library/rules/rules.h"
#include "models/loggp/loggp.h"
#include "models/support/error.h"
#include "models/support/hostfile.h"
#include "models/support/json.h"
#include "models/support/units.h"
#include "models/table/table.h"
#include "sim/case/block_file.h"
#include "sim/case/blocks.h"
#include "sim/case/case.h"
#include "sim/decision/plan_file.h"
#include "sim/native/table/live_table.h"
#include "sim/profile/profile.h"
#include "sim/tools/check/known.h"

static gboolean read_numbers(const char *text, GError **error)
{
    double figure;
    g_assert_true(!units_parse_time(text, &figure, NULL) || (isfinite(figure) && figure >= 0));
    g_assert_true(!units_parse_rate(text, &figure, NULL) || (isfinite(figure) && figure > 0));
    g_autoptr(GArray) every = units_parse_list(text, LIST_EVERY, 1, 1000, NULL);
    g_autoptr(GArray) sizes = units_parse_list(text, LIST_DOUBLING, 0, G_MAXINT64, error);
    g_assert_true(sizes || !every);
    for (guint i = 0; sizes && i < sizes->len; i++) {
        g_autofree char *written = units_format_size(g_array_index(sizes, gint64, i));
        gint64 again = -1;
        g_assert_true(units_parse_size(written, &again, NULL));
        g_assert_cmpint(again, ==, g_array_index(sizes, gint64, i));
    }
    return sizes != NULL;
}

static gboolean read_algorithm(const char *text, GError **error)
{
    gboolean accepted = FALSE;
    for (CollCollective collective = 0; collective < COLL_N_COLLECTIVES; collective++) {
        g_clear_error(error);
        g_autoptr(CollChoice) choice = case_parse_algorithm(collective, text, error);
        if (!choice)
            continue;
        char first[COLL_MESSAGE_SIZE], second[COLL_MESSAGE_SIZE];
        coll_choice_format(choice, first);
        g_autoptr(CollChoice) again = case_parse_algorithm(collective, first, NULL);
        g_assert_nonnull(again);
        coll_choice_format(again, second);
        g_assert_cmpstr(first, ==, second);
        accepted = TRUE;
    }
    if (accepted)
        g_clear_error(error);
    return accepted;
}

static gboolean read_hostfile(const char *text, GError **error)
{
    g_auto(GStrv) slots = hostfile_parse(text, "hosts", 2, error);
    g_assert_true(!slots || g_strv_length(slots) % 2 == 0);
    return slots != NULL;
}

static void resolve_some_calls(const LibraryJob *job)
{
    for (CollCollective collective = 0; collective < COLL_N_COLLECTIVES; collective++) {
        for (int ranks = 2; ranks < 40; ranks += 15) {
            LibraryCall call = {coll_collectives[collective].name, ranks, 1 << ranks / 2, 8,
                                .commutative = TRUE};
            g_autofree char *ran = library_resolve(job, &call, NULL);
        }
    }
}

static gboolean read_rules(const char *text, G_GNUC_UNUSED GError **error)
{
    for (const char *const *name = library_names; *name; name++) {
        g_autoptr(Rules) rules = rules_parse(library_find(*name), text, strlen(text));
        RulesFiles files = {rules->is_upper ? NULL : rules, rules->is_upper ? rules : NULL};
        LibraryJob job = rules_files_job(rules->library, &files);
        resolve_some_calls(&job);
    }
    return TRUE;
}

static gboolean read_measurements(const char *text, GError **error)
{
    int file = memfd_create("measurements", 0);
    dprintf(file, "%s", text);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(Measurements) measurements = measurements_new();
    /* Half of the inputs are told what a benchmark's output lacks. */
    RunFacts told = {.ranks = 6, .ppn = 3, .cores = 2, .algorithm = "ring"};
    MeasurementOptions options = {.facts = strlen(text) % 2 ? told : (RunFacts){0}};
    gboolean accepted = measurements_read(measurements, path, &options, error);
    close(file);
    for (guint i = 0; accepted && i < measurements->pairs->len; i++) {
        const MeasuredPair *pair = &g_array_index(measurements->pairs, MeasuredPair, i);
        g_assert_true(isfinite(pair->seconds) && pair->seconds > 0 && pair->bytes >= 0 &&
                      pair->pairs > 0 && pair->window > 0);
    }
    for (guint i = 0; accepted && i < measurements->memory->len; i++) {
        const MeasuredMemory *row = &g_array_index(measurements->memory, MeasuredMemory, i);
        g_assert_true(isfinite(row->rate) && row->rate > 0 && row->bytes > 0 && row->cores > 0);
    }
    return accepted;
}

static gboolean read_table(const char *text, GError **error)
{
    g_autoptr(JsonNode) root = json_parse_text(text, "table", error);
    g_autoptr(Table) table = root ? table_from_json(root, "table", error) : NULL;
    for (guint i = 0; table && i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        /* A single node may be served by the rows of another ppn. */
        g_assert_true(row->max_ranks <= row->ppn ||
                      table_find_row_at(table, row->collective, row->max_ranks, row->ppn,
                                        row->element_bytes) == row);
        g_assert_nonnull(table_row_find_rule(row, 0));
    }
    return table != NULL;
}

static gboolean read_model(const char *text, GError **error)
{
    g_autoptr(JsonNode) root = json_parse_text(text, "model", error);
    LoggpModel model;
    if (!root)
        return FALSE;
    g_autoptr(JsonObject) document =
        JSON_NODE_HOLDS_OBJECT(root) ? json_node_dup_object(root) : json_object_new();
    if (!loggp_model_from_json(document, &model, error))
        return FALSE;
    double time = loggp_message_time(&model, &model.inter_node, 1000, TRUE);
    g_assert_true(isfinite(time));
    json_array_unref(loggp_document_warnings(document));
    return TRUE;
}

static gboolean read_plan(const char *text, GError **error)
{
    g_autoptr(GArray) rows = plan_file_parse(text, "plan", CASE_TYPE_CHAR, error);
    for (guint i = 0; rows && i < rows->len; i++) {
        const PlanRow *row = &g_array_index(rows, PlanRow, i);
        g_auto(GStrv) settings = forced_environment(&row->forced);
        g_assert_true(row->call.algorithm && row->call.ranks > 0 && row->call.count <= G_MAXINT);
        g_assert_cmpint(!*settings, ==, !row->forced.algorithm);
    }
    return rows != NULL;
}

static gboolean read_profile(const char *text, GError **error)
{
    g_autoptr(Profile) profile = profile_parse(text, "profile", error);
    for (guint i = 0; profile && i < profile->rows->len; i++) {
        const ProfileRow *row = &g_array_index(profile->rows, ProfileRow, i);
        g_assert_true(isfinite(row->calls) && row->calls >= 1 && row->bytes >= 0 &&
                      row->ranks >= 0 && !(row->time_us < 0) && !isinf(row->time_us));
    }
    return profile != NULL;
}

static gboolean read_live_table(const char *text, GError **error)
{
    char message[COLL_MESSAGE_SIZE];
    LiveTable *table = live_table_parse(text, message);
    if (!table)
        return fail_input(error, "%s", message);
    for (const LiveRow *row = table->rows; row < table->rows + table->n_rows; row++) {
        const LiveRule *rule = live_row_rule(table, row, 0);
        g_assert_true(!rule || rule == row->rules);
    }
    live_table_free(table);
    return TRUE;
}

static gboolean read_known(const char *text, GError **error)
{
    g_autoptr(JsonNode) root = json_parse_text(text, "known findings", error);
    g_autoptr(JsonArray) known = root ? known_from_json(root, error) : NULL;
    return known != NULL;
}

static gboolean read_blocks(const char *text, GError **error)
{
    Case call = {strlen(text) % 2 ? COLL_ALLTOALLV : COLL_GATHERV, .type = CASE_TYPE_INT};
    gint64 rounded = 0;
    if (!block_file_parse(text, "blocks", &call, &rounded, error))
        return FALSE;
    g_autoptr(GArray) rows = blocks_rows(&call, FALSE);
    g_assert_cmpint(g_array_index(rows, BlockRow, 0).elements, <=, call.count * call.ranks);
    return TRUE;
}

const FuzzTarget fuzz_targets[] = {{"blocks", read_blocks},
                                   {"numbers", read_numbers},
                                   {"algorithm", read_algorithm},
                                   {"hostfile", read_hostfile},
                                   {"rules", read_rules},
                                   {"measurements", read_measurements},
                                   {"table", read_table},
                                   {"live-table", read_live_table},
                                   {"model", read_model},
                                   {"profile", read_profile},
                                   {"plan", read_plan},
                                   {"known", read_known},
                                   {NULL, NULL}};

gboolean fuzz_try(const FuzzTarget *target, const char *bytes, gsize length)
{
    /* files_read_text() lets nothing but UTF-8 through. */
    g_autofree char *text = g_utf8_make_valid(length ? bytes : "", (gssize)length);
    g_autoptr(GError) error = NULL;
    gboolean accepted = target->read(text, &error);
    g_assert_true(accepted ? !error : error && *error->message);
    return accepted;
}
