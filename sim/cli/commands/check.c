#include <glib/gstdio.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/check_engines.h"
#include "sim/cli/options/check_output.h"
#include "sim/decision/lookup.h"
#include "sim/support/interrupt.h"
#include "sim/support/note.h"
#include "sim/tools/check/known.h"
#include "sim/tools/check/sweep.h"

static void add_subject(GArray *subjects, CollCollective collective, const char *name,
                        gboolean loaded)
{
    Subject subject = {collective, g_intern_string(name), loaded};
    g_array_append_val(subjects, subject);
}

/* Built-ins of `collective`, or of all if it is negative; named `name`, or any if that is NULL. */
static guint add_built_ins(GArray *subjects, int collective, const char *name)
{
    guint before = subjects->len;
    for (CollCollective each = 0; each < COLL_N_COLLECTIVES; each++) {
        if (collective >= 0 && (int)each != collective)
            continue;
        g_autoptr(CollChoice) choice = name ? case_parse_algorithm(each, name, NULL) : NULL;
        if (choice)
            add_subject(subjects, each, strchr(name, ':') ? name : choice->algorithm->name, FALSE);
        for (const CollAlgorithm *const *known = coll_catalog; !name && *known; known++)
            if ((*known)->collective == each)
                add_subject(subjects, each, (*known)->name, FALSE);
    }
    return subjects->len - before;
}

/* Every built-in that the table names, once. */
static gboolean add_from_table(GArray *subjects, int collective, const char *path, GError **error)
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
                added += add_built_ins(subjects, (int)own, name);
        }
    }
    return table && (added > 0 || fail_input(error, "%s names no built-in to check", path));
}

static gboolean add_named(GArray *subjects, int collective, const char *name, GError **error)
{
    if (g_str_has_prefix(name, "table:"))
        return add_from_table(subjects, collective, strchr(name, ':') + 1, error);
    if (g_str_has_prefix(name, TABLE_LIBRARY_DEFAULT ":"))
        return fail_input(error, "check takes algorithms and tables, not a library's %s", name);
    if (add_built_ins(subjects, collective, g_ascii_strcasecmp(name, "all") ? name : NULL) > 0)
        return TRUE;
    if (collective < 0)
        return fail_input(error, "no collective has the algorithm '%s'; see `collsim list`", name);
    coll_choice_free(case_parse_algorithm(collective, name, error)); /* says what is wrong */
    return FALSE;
}

/* A Subject for each algorithm to check. Compiles the user's files for the first engine. */
static GArray *choose_subjects(CheckEngines *engines, const char *collective_name, GError **error)
{
    const CheckOptions *options = engines->options;
    CollCollective collective = 0;
    if (collective_name && !case_parse_collective(collective_name, &collective, error))
        return NULL;
    if (!collective_name && options->load.files)
        return fail_input(error, "--load needs the collective: collsim check allreduce ..."), NULL;
    engines->collective = collective;
    GStrv names = engines->names = list_split(options->algorithms);
    if (names && !*names)
        return fail_input(error, "--algorithm is empty"), NULL;
    g_auto(GStrv) loaded = check_engines_load(engines, error);
    if (!loaded)
        return NULL;
    if (options->load.files && !*loaded)
        return fail_input(error, "--algorithm names no function of the loaded files"), NULL;

    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    for (char **name = names ? names : *loaded ? loaded : (char *[]){"all", NULL}; *name; name++) {
        if (g_strv_contains((const char **)loaded, *name))
            add_subject(subjects, collective, *name, TRUE);
        else if (!add_named(subjects, collective_name ? (int)collective : -1, *name, error))
            return NULL;
    }
    return g_steal_pointer(&subjects);
}

static gboolean conclude(JsonArray *rows, GError **error)
{
    guint total = json_array_get_length(rows), failed = 0, undecided = 0;
    for (guint i = 0; i < total; i++) {
        const char *status =
            json_object_get_string_member(json_array_get_object_element(rows, i), "status");
        failed += g_str_equal(status, verdict_status_names[VERDICT_FAIL]);
        undecided += g_str_equal(status, verdict_status_names[VERDICT_UNDECIDED]);
    }
    if (failed > 0) {
        g_set_error(error, COLLSIM_ERROR, COLLSIM_ERROR_FOUND, "%u of %u algorithms failed", failed,
                    total);
        return FALSE;
    }
    return undecided == 0 ||
           fail_input(error, "%u of %u algorithms could not be judged", undecided, total);
}

/* `known` is NULL if neither --known nor --write-known was given. */
static gboolean check_all(const CheckEngines *engines, Judges *judges, const Plan *plan,
                          const GArray *subjects, JsonArray *known, GError **error)
{
    const CheckOptions *options = engines->options;
    Forecast forecast = forecast_new(judges->first);
    for (guint i = 0; i < subjects->len; i++)
        if (!check_fits(judges, plan, &g_array_index(subjects, Subject, i), &forecast, error))
            return FALSE;
    forecast_announce(&forecast);
    g_auto(GStrv) shared_words = check_options_shared_words(options);
    ReportContext context = {plan, judges, engines->needs_real_data, options->strict, shared_words};
    g_auto(CheckOutput) output = check_output_new(subjects);
    for (guint i = 0; i < subjects->len; i++) {
        g_auto(Verdict) verdict = verdict_new(g_array_index(subjects, Subject, i));
        if (!check_sweep(judges, plan, &verdict, error))
            return FALSE;
        JsonObject *row = report_row(&verdict, &context);
        if (options->write_known && !verdict.interrupted)
            known_update(known, &verdict, row, &context);
        if (known)
            known_apply(known, &verdict, row, &context);
        if (!check_output_add(&output, row, error))
            return FALSE;
    }
    g_autofree char *junit = options->junit ? report_junit(output.rows) : NULL;
    return check_output_end(&output, error) &&
           (!junit || files_write(options->junit, junit, -1, error)) &&
           (!options->write_known || interrupt_is_pending() ||
            known_write(options->write_known, known, error)) &&
           conclude(output.rows, error);
}

/* A file that is written keeps its entries for the algorithms that are not checked now. */
static JsonArray *open_known(const CheckOptions *options, GError **error)
{
    const char *path = options->known ? options->known : options->write_known;
    GStatBuf file;
    if (!options->known && (g_stat(path, &file) != 0 || file.st_size == 0))
        return json_array_new();
    return known_read(path, error);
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
        (options.junit && !command_check_output(options.junit, error)) ||
        (options.write_known && !command_check_output(options.write_known, error)))
        return FALSE;
    g_autoptr(JsonArray) known = NULL;
    if ((options.known || options.write_known) && !(known = open_known(&options, error)))
        return FALSE;
    if (engine == ENGINE_SYMBOLIC && (options.machine.settings || options.machine.eager_limit))
        return fail_input(error, "--cfg and --eager-limit are for --engine smpi");
    g_auto(CheckEngines) engines = {
        &options, .setup = machine_options_setup(&options.machine, engine, error)};
    g_auto(Plan) plan = {0};
    if (!engines.setup || !check_options_plan(&options, engines.setup, &plan, error))
        return FALSE;
    engines.setup->is_untimed = TRUE;
    engines.setup->nodes = (int)g_array_index(plan.ranks, gint64, plan.ranks->len - 1);
    g_autoptr(GArray) subjects = choose_subjects(&engines, (*argv)[0], error);
    plan.dense &= engines.setup->engine == ENGINE_SYMBOLIC;

    /* A verdict is asked for to be earned anew, and what the code prints is part of it. */
    options.machine.no_cache = TRUE;
    g_auto(Judges) judges = {0};
    if (!subjects || !check_engines_start(&engines, &judges, error))
        return FALSE;
    interrupt_defer();
    gboolean passed = check_all(&engines, &judges, &plan, subjects, known, error);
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
