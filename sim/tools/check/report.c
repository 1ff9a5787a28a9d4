#include "sim/tools/check/report.h"

#include <string.h>

#include "models/support/shell.h"
#include "sim/case/declaration.h"
#include "sim/findings/site.h"
#include "sim/support/paths.h"
#include "sim/tools/check/restrictions.h"

static void append_word(GString *command, const char *word)
{
    g_autofree char *quoted = shell_word(word);
    g_string_append_printf(command, " %s", quoted);
}

static GString *start_command(const Subject *subject, const char *algorithm,
                              const ReportContext *context)
{
    GString *command = g_string_new("collsim check");
    append_word(command, coll_collectives[subject->collective].name);
    for (char **word = context->shared_words; *word; word++)
        append_word(command, *word);
    append_word(command, "--algorithm");
    append_word(command, algorithm);
    return command;
}

static void take_string(JsonObject *object, const char *key, char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object_set_string_member(object, key, valid);
    g_free(text);
}

/* With --plain, only those need naming that are not. */
static void describe_circumstances(JsonObject *entry, const Case *call, GString *command)
{
    for (Circumstance which = 0; which < N_CIRCUMSTANCES; which++) {
        const char *value = circumstances[which].values[call->circumstances[which]];
        if (call->circumstances[which] == 0)
            continue;
        json_object_set_string_member(entry, circumstances[which].name, value);
        g_string_append_printf(command, " --%s %s", circumstances[which].name, value);
    }
    if (call->tag_limit > 0)
        g_string_append_printf(command, " --tag-limit %d", call->tag_limit);
    g_string_append(command, " --plain");
}

/* Sets the members that describe the trial, and the command that runs it alone. */
static void describe_trial(JsonObject *entry, const Subject *subject, const Case *call,
                           Engine engine, const ReportContext *context)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    GString *command = start_command(subject, call->algorithm, context);
    json_object_set_string_member(entry, "algorithm", call->algorithm);
    json_object_set_int_member(entry, "ranks", call->ranks);
    json_object_set_int_member(entry, "count", call->count);
    g_string_append_printf(command, " --ranks %d", call->ranks);
    if (info->has_data) {
        json_object_set_string_member(entry, "type", case_types[call->type].name);
        g_string_append_printf(command, " --count %" G_GINT64_FORMAT " --type %s", call->count,
                               case_types[call->type].name);
    }
    if (info->rooted) {
        json_object_set_int_member(entry, "root", call->root);
        g_string_append_printf(command, " --root %d", call->root);
    }
    if (info->reduces) {
        json_object_set_string_member(entry, "op", case_op_names[call->op]);
        g_string_append_printf(command, " --op %s", case_op_names[call->op]);
    }
    if (info->has_in_place) {
        json_object_set_boolean_member(entry, "in_place", call->in_place);
        g_string_append_printf(command, " --in-place %s", call->in_place ? "yes" : "no");
    }
    if (info->has_counts) {
        json_object_set_string_member(entry, "blocks", case_blocks_names[call->blocks]);
        g_string_append_printf(command, " --blocks %s", case_blocks_names[call->blocks]);
    }
    Mapping mapping = call->mapping;
    if ((!call->loaded && !context->plan->has_hostfile) || mapping.ppn > 1)
        g_string_append_printf(command, " --ppn %d", mapping.ppn);
    if (mapping.ppn > 1 || mapping.placement != PLACEMENT_BLOCK)
        g_string_append_printf(command, " --placement %s",
                               checked_placement_names[mapping.placement]);
    if (mapping.ppn > 1) {
        json_object_set_int_member(entry, "ppn", mapping.ppn);
        json_object_set_string_member(entry, "placement",
                                      checked_placement_names[mapping.placement]);
    }
    describe_circumstances(entry, call, command);
    const CollAlgorithm *function = call->loaded ? loaded_descriptor(call->algorithm) : NULL;
    if ((!function || function->params[0]) && !loaded_has_settings(call->algorithm))
        g_string_append(command, " --default-parameters");
    g_string_append(command, engine == ENGINE_SMPI ? " --engine smpi" : "");
    take_string(entry, "reproduce", g_string_free(command, FALSE));
}

JsonObject *report_trial(const Subject *subject, const Case *trial, const ReportContext *context)
{
    JsonObject *entry = json_object_new();
    describe_trial(entry, subject, trial, pool_setup(context->judges->first)->engine, context);
    return entry;
}

static JsonObject *entry_for(const Verdict *verdict, FindingKind kind,
                             const Counterexample *counterexample, const ReportContext *context)
{
    JsonObject *entry = json_object_new();
    Engine engine = counterexample->engine;
    json_object_set_string_member(entry, "kind", finding_names[kind]);
    describe_trial(entry, &verdict->subject, &counterexample->trial, engine, context);
    json_object_set_string_member(entry, "engine", engine_names[engine]);
    g_autofree char *worker = paths_program(engine == ENGINE_SMPI ? "collsim-smpi" : "collsim");
    SitePrograms programs = {worker, judges_module(context->judges, engine)};
    g_autofree char *file = NULL;
    int line = 0;
    take_string(entry, "message", site_resolve(counterexample->message, &programs, &file, &line));
    if (file) {
        json_object_set_string_member(entry, "file", file);
        json_object_set_int_member(entry, "line", line);
    }
    return entry;
}

static char *message_of(const Verdict *verdict, const Counterexample *counterexample,
                        const ReportContext *context)
{
    g_autoptr(JsonObject) entry = entry_for(verdict, FINDING_UNDECIDED, counterexample, context);
    return g_strdup(json_object_get_string_member(entry, "message"));
}

static gboolean is_listed(const GArray *numbers, gint64 number)
{
    for (guint i = 0; numbers && i < numbers->len; i++)
        if (g_array_index(numbers, gint64, i) == number)
            return TRUE;
    return numbers == NULL;
}

/* The smallest case of each kind. Where that is not among those asked for, it may have another
 * cause, so the first one that is follows. */
static JsonArray *list_faults(const Verdict *verdict, const ReportContext *context)
{
    JsonArray *faults = json_array_new();
    for (int shrunk = TRUE; shrunk >= FALSE; shrunk--) {
        for (FindingKind kind = 0; kind < N_FAULTS; kind++) {
            const Counterexample *smallest = &verdict->smallest[kind];
            const Case *call = &smallest->trial;
            gboolean was_asked_for = smallest->message &&
                                     is_listed(context->plan->ranks, call->ranks) &&
                                     is_listed(context->plan->counts, call->count);
            if (shrunk ? !smallest->message : !verdict->first[kind].message || was_asked_for)
                continue;
            JsonObject *entry =
                entry_for(verdict, kind, shrunk ? smallest : &verdict->first[kind], context);
            json_object_set_boolean_member(entry, "smallest", shrunk);
            json_array_add_object_element(faults, entry);
        }
    }
    return faults;
}

static char *explain_exhaustion(const Counterexample *counterexample)
{
    return g_strdup_printf(
        "the check stopped at %d ranks and count %" G_GINT64_FORMAT ", where collsim %s",
        counterexample->trial.ranks, counterexample->trial.count, counterexample->message);
}

static char *explain_undecided(const Verdict *verdict, const ReportContext *context)
{
    static const char *const declined_above[] = {
        [DEPTH_NONE] = "it declined every case, so nothing was checked",
        [DEPTH_ONE_RANK] = "it declined every case with more than one rank, so no communication "
                           "was checked",
        [DEPTH_NO_DATA] = "on more than one rank it declined every count above 0, so no "
                          "movement of data was checked"};
    const Counterexample *counterexample = &verdict->first[FINDING_UNDECIDED];
    if (verdict->first[FINDING_OUT_OF_MEMORY].message)
        return explain_exhaustion(&verdict->first[FINDING_OUT_OF_MEMORY]);
    if (verdict->undecided == 0)
        return g_strdup(declined_above[verdict->deepest_judged]);
    g_autofree char *message = message_of(verdict, counterexample, context);
    if (context->judges->second_failure)
        return g_strdup_printf("%s. The symbolic engine cannot judge that, and smpi could not take "
                               "over: %s",
                               message, context->judges->second_failure);
    g_autoptr(GString) command = start_command(&verdict->subject, verdict->subject.name, context);
    return g_strdup_printf("%s. The symbolic engine cannot judge that. With real data, and with "
                           "--type and --op if it assumes them: %s --engine smpi",
                           message, command->str);
}

static void add_engines(JsonObject *row, const Verdict *verdict, const ReportContext *context)
{
    JsonObject *judged_by = json_object_new();
    for (Engine engine = 0; engine < N_ENGINES; engine++)
        if (verdict->judged_by[engine] > 0)
            json_object_set_int_member(judged_by, engine_names[engine], verdict->judged_by[engine]);
    json_object_set_object_member(row, "judged_by", judged_by);
    json_object_set_int_member(row, "undecided", verdict->undecided);
    json_object_set_int_member(row, "left_out", verdict->left_out);
    json_object_set_int_member(row, "over_budget", verdict->over_budget);
    const Counterexample *undecided = &verdict->first[FINDING_UNDECIDED];
    if (undecided->message && verdict->judged_by[ENGINE_SMPI] > 0)
        take_string(row, "needs_real_data", message_of(verdict, undecided, context));
    else if (context->needs_real_data)
        take_string(row, "needs_real_data", g_strdup(context->needs_real_data));
    if (verdict->unsupported.message)
        json_object_set_object_member(
            row, "unsupported", entry_for(verdict, FAULT_CRASH, &verdict->unsupported, context));
    if (verdict->unsupported.message)
        json_object_remove_member(json_object_get_object_member(row, "unsupported"), "kind");
}

static const char *engines_of(const Verdict *verdict, const ReportContext *context)
{
    if (verdict->judged_by[ENGINE_SMPI] == 0)
        return engine_names[pool_setup(context->judges->first)->engine];
    return verdict->judged_by[ENGINE_SYMBOLIC] > 0 ? "symbolic+smpi" : engine_names[ENGINE_SMPI];
}

void report_set_status(JsonObject *row, const Verdict *verdict, VerdictStatus status,
                       const ReportContext *context)
{
    json_object_set_string_member(row, "status", verdict_status_names[status]);
    if (status == VERDICT_UNDECIDED)
        take_string(row, "reason", explain_undecided(verdict, context));
}

JsonObject *report_row(const Verdict *verdict, const ReportContext *context)
{
    VerdictStatus status = verdict_status(verdict, context->strict);
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective",
                                  coll_collectives[verdict->subject.collective].name);
    json_object_set_string_member(row, "algorithm", verdict->subject.name);
    json_object_set_string_member(row, "engine", engines_of(verdict, context));
    json_object_set_string_member(row, "status", verdict_status_names[status]);
    json_object_set_int_member(row, "cases", verdict->cases);
    json_object_set_int_member(row, "failed", verdict->failed);
    json_object_set_int_member(row, "declined", verdict->declined);
    json_object_set_int_member(row, "not_applicable", verdict->not_applicable);
    take_string(row, "covered", verdict_describe_coverage(verdict));
    json_object_set_array_member(row, "faults", list_faults(verdict, context));

    JsonArray *warnings = json_array_new();
    for (FindingKind kind = N_FAULTS; kind < FINDING_UNDECIDED; kind++)
        if (verdict->first[kind].message)
            json_array_add_object_element(warnings,
                                          entry_for(verdict, kind, &verdict->first[kind], context));
    json_object_set_array_member(row, "warnings", warnings);
    if (status == VERDICT_UNDECIDED)
        take_string(row, "reason", explain_undecided(verdict, context));
    else if (verdict->interrupted)
        json_object_set_string_member(row, "reason", "the check was interrupted before its end");
    else if (verdict->first[FINDING_OUT_OF_MEMORY].message)
        take_string(row, "note", explain_exhaustion(&verdict->first[FINDING_OUT_OF_MEMORY]));
    else if (verdict->halts >= VERDICT_MOST_HALTS)
        json_object_set_string_member(row, "note",
                                      "the sweep stopped early, as cases kept "
                                      "looping forever or ending their process");
    else if (verdict->undecided > 0)
        take_string(row, "note", explain_undecided(verdict, context));
    else if (verdict->cases == 0)
        json_object_set_string_member(row, "note", "it applies to none of these cases");
    if (verdict->interrupted)
        json_object_set_boolean_member(row, "incomplete", TRUE);
    add_engines(row, verdict, context);
    char *restrictions = verdict->subject.loaded ? restrictions_infer(verdict) : NULL;
    if (restrictions)
        take_string(row, "seems_to_need", restrictions);
    return row;
}
