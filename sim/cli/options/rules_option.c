#include "sim/cli/options/rules_option.h"

#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/support/note.h"

static gboolean read_file(RulesOption *option, const char *path, gboolean says_sound,
                          GError **error)
{
    gsize length = 0;
    g_autofree char *text = files_read(path, &length, error);
    if (!text)
        return FALSE;
    g_autoptr(Rules) rules = rules_parse(option->library, text, length);
    Rules **layer = rules->is_upper ? &option->files.upper : &option->files.flat;
    if (*layer)
        return fail_input(error, "--rules: %s is a second file for the same layer of %s", path,
                          rules->library->title);
    for (guint i = 0; i < rules->findings->len; i++) {
        const RulesFinding *finding = &g_array_index(rules->findings, RulesFinding, i);
        g_autofree char *line =
            finding->line ? g_strdup_printf(":%d", finding->line) : g_strdup("");
        note("%s%s: %s: %s", path, line, finding_kind_names[finding->kind], finding->message);
        if (finding->kind < option->worst) {
            option->worst = finding->kind;
            option->worst_path = path;
        }
    }
    if (rules->findings->len == 0 && says_sound)
        note("%s: no mistakes found", path);
    *layer = g_steal_pointer(&rules);
    return TRUE;
}

gboolean rules_option_read(RulesOption *option, gboolean says_sound, LibraryJob *job,
                           GError **error)
{
    option->library = job->library;
    option->worst = FINDING_CAUTION;
    if (option->paths)
        *job = rules_files_job(job->library, &option->files);
    for (char **path = option->paths; path && *path; path++)
        if (!read_file(option, *path, says_sound, error))
            return FALSE;
    return TRUE;
}

void rules_option_clear(RulesOption *option)
{
    g_clear_pointer(&option->files.flat, rules_free);
    g_clear_pointer(&option->files.upper, rules_free);
}

gboolean rules_option_judge(const RulesOption *option, GError **error)
{
    static const char *const verdicts[] = {
        [FINDING_DROPPED] = "ignores the whole file in silence and runs its defaults",
        [FINDING_ABORTS] = "aborts some calls under these rules",
        [FINDING_MISREAD] = "misreads the file in silence"};
    RulesFindingKind worst = option->worst;
    const Library *library = option->library;
    gboolean disables = worst == FINDING_DROPPED && library->family == LIBRARY_UCC;
    if (worst != FINDING_CAUTION)
        g_set_error(error, COLLSIM_ERROR, COLLSIM_ERROR_FOUND, "%s: %s %s", option->worst_path,
                    library->title,
                    disables ? "fails on the file, and is not used" : verdicts[worst]);
    return worst == FINDING_CAUTION;
}
