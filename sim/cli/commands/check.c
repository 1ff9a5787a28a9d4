#include <stdio.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/check_options.h"
#include "sim/decision/lookup.h"
#include "sim/support/interrupt.h"
#include "sim/support/note.h"
#include "sim/support/paths.h"
#include "sim/tools/check/report.h"
#include "sim/tools/check/sweep.h"

static void add_verdict(GArray *verdicts, CollCollective collective, const char *name,
                        gboolean loaded)
{
    Verdict verdict = verdict_new((Subject){collective, g_intern_string(name), loaded});
    g_array_append_val(verdicts, verdict);
}

/* Built-ins of `collective`, or of all if it is negative; named `name`, or any if that is NULL. */
static guint add_built_ins(GArray *verdicts, int collective, const char *name)
{
    guint before = verdicts->len;
    for (CollCollective each = 0; each < COLL_N_COLLECTIVES; each++) {
        if (collective >= 0 && (int)each != collective)
            continue;
        g_autoptr(CollChoice) choice = name ? case_parse_algorithm(each, name, NULL) : NULL;
        if (choice)
            add_verdict(verdicts, each, strchr(name, ':') ? name : choice->algorithm->name, FALSE);
        for (const CollAlgorithm *const *known = coll_catalog; !name && *known; known++)
            if ((*known)->collective == each)
                add_verdict(verdicts, each, (*known)->name, FALSE);
    }
    return verdicts->len - before;
}

/* Every built-in that the table names, once. */
static gboolean add_from_table(GArray *verdicts, int collective, const char *path, GError **error)
{
    g_autoptr(Table) table = lookup_load(path, error);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint added = 0;
    for (guint i = 0; table && i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        CollCollective own;
        if (!case_parse_collective(row->collective, &own, NULL) ||
            (collective >= 0 && (int)own != collective))
            continue;
        for (guint j = 0; j < 2 * row->rules->len; j++) {
            const TableRule *rule = row->rules->pdata[j / 2];
            const char *name = j % 2 ? rule->ordered_algorithm : rule->algorithm;
            if (name && g_hash_table_add(seen, g_strjoin(" ", row->collective, name, NULL)))
                added += add_built_ins(verdicts, (int)own, name);
        }
    }
    return table && (added > 0 || fail_input(error, "%s names no built-in to check", path));
}

static gboolean add_named(GArray *verdicts, int collective, const char *name, GError **error)
{
    if (g_str_has_prefix(name, "table:"))
        return add_from_table(verdicts, collective, strchr(name, ':') + 1, error);
    if (g_str_has_prefix(name, TABLE_LIBRARY_DEFAULT ":"))
        return fail_input(error, "check takes algorithms and tables, not a library's %s", name);
    if (add_built_ins(verdicts, collective, g_ascii_strcasecmp(name, "all") ? name : NULL) > 0)
        return TRUE;
    if (collective < 0)
        return fail_input(error, "no collective has the algorithm '%s'; see `collsim list`", name);
    coll_choice_free(case_parse_algorithm(collective, name, error)); /* says what is wrong */
    return FALSE;
}

/* An empty verdict for each algorithm to check. Compiles the user's files into `setup`. */
static GArray *choose_subjects(const CheckOptions *options, const char *collective_name,
                               Setup *setup, GError **error)
{
    CollCollective collective = 0;
    if (collective_name && !case_parse_collective(collective_name, &collective, error))
        return NULL;
    if (!collective_name && options->load.files)
        return fail_input(error, "--load needs the collective: collsim check allreduce ..."), NULL;
    g_auto(GStrv) names = list_split(options->algorithms);
    if (names && !*names)
        return fail_input(error, "--algorithm is empty"), NULL;
    g_auto(GStrv) loaded = load_module(&options->load, collective, names, setup, error);
    if (!loaded)
        return NULL;
    if (options->load.files && !*loaded)
        return fail_input(error, "--algorithm names no function of the loaded files"), NULL;

    g_autoptr(GArray) verdicts = g_array_new(FALSE, FALSE, sizeof(Verdict));
    g_array_set_clear_func(verdicts, (GDestroyNotify)verdict_clear);
    for (char **name = names ? names : *loaded ? loaded : (char *[]){"all", NULL}; *name; name++) {
        if (g_strv_contains((const char **)loaded, *name))
            add_verdict(verdicts, collective, *name, TRUE);
        else if (!add_named(verdicts, collective_name ? (int)collective : -1, *name, error))
            return NULL;
    }
    return g_steal_pointer(&verdicts);
}

static gboolean print_rows(JsonArray *rows, GError **error)
{
    static const char *const columns[] = {"collective", "algorithm", "status",
                                          "incomplete", "cases",     "failed",
                                          "declined",   "covered",   NULL};
    if (!output_rows(rows, columns, error))
        return FALSE;
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);
        g_autofree char *details = report_details(row);
        if (output_format() == FORMAT_TABLE)
            fputs(details, stdout);
        fflush(stdout);
        const char *reason = json_object_get_string_member_with_default(
            row, "reason", json_object_get_string_member_with_default(row, "note", NULL));
        if (reason)
            note("%s %s: %s", json_object_get_string_member(row, "collective"),
                 json_object_get_string_member(row, "algorithm"), reason);
    }
    return TRUE;
}

static gboolean report(const CheckOptions *options, const Plan *plan, const Setup *setup,
                       const GArray *verdicts, GError **error)
{
    g_autofree char *worker =
        paths_program(setup->engine == ENGINE_SMPI ? "collsim-smpi" : "collsim");
    g_auto(GStrv) shared_words = check_options_shared_words(options);
    ReportContext context = {plan, setup->engine, options->strict, shared_words,
                             .programs = {worker, setup->module}};
    g_autoptr(JsonArray) rows = json_array_new();
    guint with_status[VERDICT_INCOMPLETE + 1] = {0};
    for (guint i = 0; i < verdicts->len; i++) {
        const Verdict *verdict = &g_array_index(verdicts, Verdict, i);
        json_array_add_object_element(rows, report_row(verdict, &context));
        with_status[verdict_status(verdict, options->strict)]++;
    }
    g_autofree char *junit = options->junit ? report_junit(rows) : NULL;
    if (!print_rows(rows, error) || (junit && !files_write(options->junit, junit, -1, error)))
        return FALSE;
    if (with_status[VERDICT_FAIL] > 0) {
        g_set_error(error, COLLSIM_ERROR, COLLSIM_ERROR_FOUND, "%u of %u algorithms failed",
                    with_status[VERDICT_FAIL], verdicts->len);
        return FALSE;
    }
    return with_status[VERDICT_UNDECIDED] == 0 ||
           fail_input(error, "%u of %u algorithms could not be judged",
                      with_status[VERDICT_UNDECIDED], verdicts->len);
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    CheckOptions options = {0};
    check_options_add(&options, context);
    output_add_option(context);
    Engine engine;
    if (!command_parse(context, argv, 0, 1, error) ||
        !machine_options_engine(&options.machine, (const char *[]){"symbolic", "smpi", NULL},
                                &engine, error) ||
        !machine_options_check_untimed(&options.machine, error) ||
        (options.junit && !command_check_output(options.junit, error)))
        return FALSE;
    if (engine == ENGINE_SYMBOLIC && (options.machine.settings || options.machine.eager_limit))
        return fail_input(error, "--cfg and --eager-limit are for --engine smpi");
    g_autoptr(Setup) setup = machine_options_setup(&options.machine, engine, error);
    g_auto(Plan) plan = {0};
    if (!setup || !check_options_plan(&options, setup, &plan, error))
        return FALSE;
    setup->is_untimed = TRUE;
    setup->nodes = (int)g_array_index(plan.ranks, gint64, plan.ranks->len - 1);
    g_autoptr(GArray) verdicts = choose_subjects(&options, (*argv)[0], setup, error);

    /* A verdict is asked for to be earned anew, and what the code prints is part of it. */
    options.machine.no_cache = TRUE;
    g_autoptr(Pool) pool = verdicts ? machine_options_pool(&options.machine, setup, error) : NULL;
    if (!pool)
        return FALSE;
    interrupt_defer();
    gboolean passed = check_sweep(pool, &plan, verdicts, error) &&
                      report(&options, &plan, setup, verdicts, error);
    /* The process then ends at once, so the file of -o cannot wait for main(). */
    g_autoptr(GError) unwritten = NULL;
    if (interrupt_is_pending() && !output_close(passed, &unwritten))
        note("collsim: %s", unwritten->message);
    interrupt_resume();
    return passed;
}

const Command check_command = {
    "check", "[COLLECTIVE]", "Look for faults in algorithms, built-in or your own",
    "collsim check allreduce --load mine.c --algorithm my_allreduce --ranks 1..64", run};
