#include "sim/native/check/check.h"

#include <errno.h>
#include <stdio.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/cli/common/output.h"
#include "sim/native/check/options.h"
#include "sim/native/check/program.h"
#include "sim/support/note.h"

typedef struct {
    CheckRequest request;
    const char *title;
    guint findings, counted; /* under a tuning, only those that it adds count */
} Check;

static const char *subject_name(const Subject *subject)
{
    return subject->tuned ? "tuned" : forced_name(&subject->forced);
}

static char *ranks_text(const GArray *ranks)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < ranks->len; i++)
        g_string_append_printf(text, "%s%" G_GINT64_FORMAT, i ? "," : "",
                               g_array_index(ranks, gint64, i));
    return g_string_free(text, FALSE);
}

static const char *remark(const Subject *subject, const LiveFinding *finding)
{
    const LiveCall *call = &finding->call;
    if (!finding->repeats)
        return "It came after other calls and did not repeat alone, so the program may pass.";
    if (!*subject->environment)
        return NULL;
    if (finding->by_default)
        return "The call also fails with the default settings.";
    Hazards met = HAZARD_FAULT |
                  (call->traits[TRAIT_OP] == OP_NONCOMMUTATIVE ? HAZARD_NONCOMMUTATIVE : 0) |
                  (call->traits[TRAIT_MIX] ? HAZARD_MIXED_TYPES : 0);
    const Forced *forced = &subject->forced;
    if (forced->algorithm && met & library_hazards(forced->library, forced->algorithm->collective,
                                                   forced->spec, call->ranks))
        return "The call passes with the default settings. collsim's exports know this limit.";
    return "The call passes with the default settings.";
}

static JsonObject *describe(const Check *check, const Subject *subject, const LiveFinding *finding,
                            const char *program)
{
    const LiveCall *call = &finding->call;
    g_autofree char *words = live_call_describe(call), *ranks = ranks_text(finding->ranks);
    gboolean reduces = coll_collectives[call->collective].reduces;
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "library", check->title);
    json_object_set_string_member(row, "collective", coll_collectives[call->collective].name);
    json_object_set_string_member(row, "algorithm", subject_name(subject));
    json_object_set_string_member(row, "fault", fault_names[finding->ending.fault]);
    json_object_set_int_member(row, "ranks", call->ranks);
    json_object_set_int_member(row, "count", call->count);
    json_object_set_string_member(row, "type", live_types[call->traits[TRAIT_TYPE]].name);
    json_object_set_string_member(row, "op",
                                  reduces ? live_op_names[call->traits[TRAIT_OP]] : NULL);
    json_object_set_boolean_member(row, "in_place", call->traits[TRAIT_IN_PLACE]);
    json_object_set_string_member(row, "call", words);
    json_object_set_string_member(row, "detail", finding->ending.detail);
    json_object_set_string_member(row, "seen_on_ranks", ranks);
    json_object_set_boolean_member(row, "repeats", finding->repeats);
    json_object_set_boolean_member(row, "by_default", finding->by_default);
    json_object_set_string_member(row, "note", remark(subject, finding));
    json_object_set_string_member(row, "program", program);
    return row;
}

static gboolean report(Check *check, const Subject *subject, const LiveFinding *finding,
                       GError **error)
{
    static const char *const verbs[N_FAULTS] = {NULL, "is wrong", "returns an error", "crashes",
                                                "hangs"};
    const char *collective = coll_collectives[subject->collective].name;
    check->findings++;
    check->counted += !(subject->tuned && finding->by_default);
    g_autofree char *words = live_call_describe(&finding->call),
                    *ranks = ranks_text(finding->ranks);
    g_autofree char *heading =
        g_strdup_printf("%s: %s (%s) %s with %s.", check->title, collective, subject_name(subject),
                        verbs[finding->ending.fault], words);
    g_autofree char *program = program_for(&finding->call, heading, subject->environment);
    g_autofree char *name = g_strdup_printf("%u-%s.c", check->findings, collective), *path = NULL;
    if (check->request.programs) {
        path = g_build_filename(check->request.programs, name, NULL);
        if (!files_write(path, program, -1, error))
            return FALSE;
    }
    if (output_format() != FORMAT_TABLE) {
        output_stream_row(describe(check, subject, finding, path ? path : program));
        return TRUE;
    }
    printf("Finding %u: %s (%s) %s on %s ranks\n  With %s:\n  %s.\n", check->findings, collective,
           subject_name(subject), verbs[finding->ending.fault], ranks, words,
           finding->ending.detail);
    if (remark(subject, finding))
        printf("  %s\n", remark(subject, finding));
    printf(path ? "  Program: %s\n\n" : "\n%s\n", path ? path : program);
    fflush(stdout);
    return TRUE;
}

static gboolean open_output(const Check *check, GError **error)
{
    const char *folder = check->request.programs;
    if (folder && g_mkdir_with_parents(folder, 0777) != 0)
        return fail_input(error, "cannot make %s: %s", folder, g_strerror(errno));
    g_autoptr(GArray) no_ranks = g_array_new(FALSE, FALSE, sizeof(gint64));
    output_stream_expect(describe(check, &(Subject){.environment = (char *[]){NULL}},
                                  &(LiveFinding){.ranks = no_ranks}, NULL));
    return output_stream_open(error);
}

static gboolean check_subjects(Check *check, GError **error)
{
    const GArray *subjects = check->request.subjects;
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = &g_array_index(subjects, Subject, i);
        g_autofree char *activity = g_strdup_printf(
            "%s (%s)", coll_collectives[subject->collective].name, subject_name(subject));
        note_progress(activity, i, subjects->len);
        g_autoptr(GPtrArray) findings = search_subject(&check->request.search, subject, error);
        note_progress_clear();
        if (!findings) {
            g_prefix_error(error, "%s: ", activity);
            return FALSE;
        }
        for (guint j = 0; j < findings->len; j++)
            if (!report(check, subject, findings->pdata[j], error))
                return FALSE;
    }
    return TRUE;
}

static gboolean conclude(const Check *check, GError **error)
{
    const Search *search = &check->request.search;
    if (search->passed + search->failed == 0)
        return fail_input(error, "the options leave no call to make");
    note("%s: %u calls passed and %u failed, in %u launches; %u more were left out for being "
         "like a finding",
         check->title, search->passed, search->failed, search->launcher.launches, search->left_out);
    gboolean tuned = g_array_index(check->request.subjects, Subject, 0).tuned;
    if (check->counted == 0) {
        note(tuned ? "The tuning adds no finding." : "No finding.");
        return TRUE;
    }
    g_set_error(error, COLLSIM_ERROR, COLLSIM_ERROR_FOUND, "%s%u finding%s",
                tuned ? "the tuning adds " : "", check->counted, check->counted == 1 ? "" : "s");
    return FALSE;
}

/* NULL unless a launcher started this process. */
static const char *own_rank(void)
{
    const char *rank = g_getenv("PMIX_RANK");
    return rank ? rank : g_getenv("PMI_RANK");
}

gboolean check_library(char **argv, const char *title, const Library *library, GError **error)
{
    g_set_prgname("collsim-bench check");
    if (own_rank())
        return !g_str_equal(own_rank(), "0") ||
               fail_input(error, "check launches its own jobs: start it without mpirun or srun, "
                                 "and give that command to --launcher");
    Check check = {.title = title};
    gboolean opened = check_request_parse(&check.request, argv, title, library, error) &&
                      open_output(&check, error);
    gboolean checked = opened && check_subjects(&check, error);
    gboolean closed = opened && output_stream_close((const char *[]){NULL}, checked ? error : NULL);
    gboolean passed = checked && closed && conclude(&check, error);
    check_request_clear(&check.request);
    return passed;
}
