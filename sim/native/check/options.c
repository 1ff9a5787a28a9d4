#include "sim/native/check/options.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/common/sweep_options.h"
#include "sim/native/check/part.h"
#include "sim/support/names.h"
#include "sim/support/note.h"

enum { MOST_RANKS = 4096, MOST_COUNTS = 1000, LONGEST_TIMEOUT = 86400 };

/* It splits no element of 24 bytes evenly, and several fit in the sweep's middle sizes. */
#define SOME_SEGMENT ":segment=4K"

typedef struct {
    char *launcher, *algorithms, *tuning, *ranks, *counts, *max_size, *types, *ops, *timeout;
    gboolean commutative;
    GStrv collectives;
} Given;

static gboolean read_command_line(Given *given, CheckRequest *request, GError **error)
{
    const GOptionEntry entries[] = {
        {"launcher", 0, 0, G_OPTION_ARG_FILENAME, &given->launcher,
         "Starts the ranks, with -n and a program after it (mpirun)", "COMMAND"},
        {"algorithm", 0, 0, G_OPTION_ARG_FILENAME, &given->algorithms,
         "The library's algorithms to force; default, its own choice; all (default,all)", "LIST"},
        {"tuning", 0, 0, G_OPTION_ARG_FILENAME, &given->tuning,
         "Check what these flags of `collsim export`, or NAME=VALUE words, add", "FLAGS"},
        {"ranks", 0, 0, G_OPTION_ARG_FILENAME, &given->ranks, "Rank counts (2..5)", "LIST"},
        {"count", 0, 0, G_OPTION_ARG_FILENAME, &given->counts,
         "Element counts, in place of the sweep's", "LIST"},
        {"max-size", 0, 0, G_OPTION_ARG_FILENAME, &given->max_size,
         "The last threshold that the sweep passes (4M)", "BYTES"},
        {"type", 0, 0, G_OPTION_ARG_FILENAME, &given->types,
         "long, char, int, double, triple, padded, wide, far, behind, shifted, strided (all)",
         "LIST"},
        {"op", 0, 0, G_OPTION_ARG_FILENAME, &given->ops,
         "sum, max, bxor, commutative, noncommutative (all)", "LIST"},
        {"assume-commutative", 0, 0, G_OPTION_ARG_NONE, &given->commutative,
         "Leave out the non-commutative operation", NULL},
        {"assume-uniform-types", 0, 0, G_OPTION_ARG_NONE, &request->search.limits.uniform_types,
         "Leave out calls with mixed datatypes", NULL},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &given->timeout,
         "A call that takes longer hangs (10)", "SECONDS"},
        {"programs", 0, 0, G_OPTION_ARG_FILENAME, &request->programs,
         "Write each finding's C program into this folder, in place of printing it", "FOLDER"},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = g_option_context_new("[COLLECTIVE...]");
    g_option_context_set_summary(
        context, "Look for faults in the installed MPI library's own collectives. Start it without "
                 "mpirun:\nit launches jobs itself, so that it outlives their crashes and hangs.");
    g_option_context_set_description(
        context, "Example:\n  collsim-bench check allreduce --ranks 2,3 --launcher 'srun -N 2'\n");
    command_add_options(context, entries);
    output_add_entries(context, FORMAT_TABLE);
    return command_parse(context, &given->collectives, 0, -1, error);
}

static gboolean parse_set(const char *what, const char *list, const char *const *names, guint *set,
                          GError **error)
{
    g_auto(GStrv) items = list_split(list);
    *set = list ? 0 : G_MAXUINT;
    for (char **item = items; item && *item; item++) {
        int found = names_find(what, *item, names, error);
        if (found < 0)
            return FALSE;
        *set |= 1U << found;
    }
    return *set || fail_input(error, "the list of each %s is empty", what);
}

static gboolean parse_limits(const Given *given, CallLimits *limits, GError **error)
{
    const char *types[N_LIVE_TYPES + 1] = {NULL};
    for (int i = 0; i < N_LIVE_TYPES; i++)
        types[i] = live_types[i].name;
    if (!parse_set("type", given->types, types, &limits->types, error) ||
        !parse_set("operation", given->ops, live_op_names, &limits->ops, error))
        return FALSE;
    limits->ops &= ~((guint)given->commutative << OP_NONCOMMUTATIVE);
    if (!units_parse_size(given->max_size ? given->max_size : "4M", &limits->max_bytes, error)) {
        g_prefix_error(error, "--max-size: ");
        return FALSE;
    }
    if (limits->max_bytes > CALLS_BUFFER_BYTES)
        return fail_input(error, "--max-size: no buffer is above %dM", CALLS_BUFFER_BYTES >> 20);
    if (!given->counts)
        return TRUE;
    limits->counts =
        sweep_parse_list("--count", given->counts, LIST_EVERY, 0, CALLS_BUFFER_BYTES, error);
    return limits->counts && (limits->counts->len <= MOST_COUNTS ||
                              fail_input(error, "--count has more than %d counts", MOST_COUNTS));
}

/* Debian gives each MPI's launcher the ending that this program has for it. */
static char *usual_launcher(const char *program, const Library *library)
{
    const char *ending = strrchr(program, '-');
    g_autofree char *named = g_strconcat("mpirun.", ending ? ending + 1 : "", NULL);
    g_autofree char *found = g_find_program_in_path(named);
    return g_strconcat(found ? named : "mpirun",
                       library && library->family == LIBRARY_OPEN_MPI ? " --oversubscribe" : "",
                       NULL);
}

static GStrv split_words(const char *option, const char *text, GError **error)
{
    GStrv words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, error))
        g_prefix_error(error, "%s: ", option);
    return words;
}

/* Launchers differ in their flags, but each starts `env`. */
static GStrv tuning_environment(const char *flags, GError **error)
{
    g_auto(GStrv) words = split_words("--tuning", flags, error);
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    for (char **word = words; word && *word; word++) {
        g_autofree char *variable = NULL;
        if (g_regex_match_simple("^--?mca$", *word, G_REGEX_RAW, 0) && word[1] && word[2]) {
            variable = g_strconcat("OMPI_MCA_", word[1], "=", word[2], NULL);
            word += 2;
        } else {
            word += g_str_equal(*word, "-x") && word[1];
            variable = g_strdup(*word);
        }
        if (!g_regex_match_simple("^\\w+=[^\\n\\r]*\\z", variable, G_REGEX_RAW, 0)) {
            fail_input(error, "--tuning: '%s' is neither --mca NAME VALUE nor NAME=VALUE",
                       variable);
            return NULL;
        }
        g_strv_builder_add(variables, variable);
    }
    return words ? g_strv_builder_end(variables) : NULL;
}

static void add_subject(GArray *subjects, CollCollective collective, Forced forced)
{
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *other = &g_array_index(subjects, Subject, i);
        if (other->collective == collective && forced_name(&other->forced) == forced_name(&forced))
            return;
    }
    Subject subject = {collective, forced, forced_environment(&forced), FALSE};
    g_array_append_val(subjects, subject);
}

static void add_all_algorithms(GArray *subjects, CollCollective collective, const Library *library)
{
    const LibraryAlgorithm *each = NULL;
    while ((each = library_next_algorithm(library, coll_collectives[collective].name, each))) {
        g_autofree char *segmented = g_strconcat(each->name, SOME_SEGMENT, NULL);
        Forced forced;
        if (forced_parse(library, collective, each->name, &forced, NULL))
            add_subject(subjects, collective, forced);
        if (forced_parse(library, collective, segmented, &forced, NULL))
            add_subject(subjects, collective, forced);
    }
}

/* A name need only be known to one of the collectives. */
static gboolean add_algorithm(GArray *subjects, const GArray *collectives, const char *name,
                              const Library *library, GError **error)
{
    gboolean is_default = g_ascii_strcasecmp(name, TABLE_LIBRARY_DEFAULT) == 0;
    gboolean is_all = g_ascii_strcasecmp(name, "all") == 0, known = is_default || is_all;
    if (!is_default && !library)
        return fail_input(error, "--algorithm: collsim does not know this library's algorithms");
    for (guint i = 0; i < collectives->len; i++) {
        CollCollective collective = g_array_index(collectives, CollCollective, i);
        Forced forced = {.library = library};
        if (is_all) {
            add_all_algorithms(subjects, collective, library);
        } else if (is_default || forced_parse(library, collective, name, &forced,
                                              collectives->len == 1 ? error : NULL)) {
            add_subject(subjects, collective, forced);
            known = TRUE;
        }
    }
    return known ||
           (collectives->len > 1 &&
            fail_input(error, "%s has no '%s' for these collectives", library->title, name));
}

static GArray *parse_collectives(GStrv names, GError **error)
{
    g_autoptr(GArray) collectives = g_array_new(FALSE, FALSE, sizeof(CollCollective));
    for (CollCollective each = 0; !*names && each < COLL_N_COLLECTIVES; each++)
        if (!coll_collectives[each].has_total)
            g_array_append_val(collectives, each);
    for (CollCollective named; *names; names++) {
        if (!case_parse_collective(*names, &named, error) ||
            (coll_collectives[named].has_total && !fail_input(error, "MPI has no %s", *names)))
            return NULL;
        g_array_append_val(collectives, named);
    }
    return g_steal_pointer(&collectives);
}

static gboolean parse_subjects(const Given *given, GArray *subjects, const Library *library,
                               GError **error)
{
    if (given->tuning && given->algorithms)
        return fail_input(error, "--tuning chooses the algorithms, so it takes no --algorithm");
    g_autoptr(GArray) collectives = parse_collectives(given->collectives, error);
    const char *usual = library && !given->tuning ? "default,all" : "default";
    g_auto(GStrv) names = list_split(given->algorithms ? given->algorithms : usual);
    for (char **name = names; collectives && *name; name++)
        if (!add_algorithm(subjects, collectives, *name, library, error))
            return FALSE;
    for (guint i = 0; given->tuning && i < subjects->len; i++) {
        Subject *subject = &g_array_index(subjects, Subject, i);
        g_strfreev(subject->environment);
        subject->tuned = TRUE;
        if (!(subject->environment = tuning_environment(given->tuning, error)))
            return FALSE;
    }
    return collectives != NULL;
}

static void clear_subject(gpointer subject)
{
    g_strfreev(((Subject *)subject)->environment);
}

gboolean check_request_parse(CheckRequest *request, char **argv, const char *title,
                             const Library *library, GError **error)
{
    static Given given;
    Search *search = &request->search;
    given.collectives = g_strdupv(argv + 1);
    search->launcher.timeout = 10;
    request->subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    g_array_set_clear_func(request->subjects, clear_subject);
    g_autofree char *usual = usual_launcher(argv[0], library);
    if (!read_command_line(&given, request, error) ||
        !parse_limits(&given, &search->limits, error) ||
        !command_number("--timeout", given.timeout, 1, LONGEST_TIMEOUT, &search->launcher.timeout,
                        error) ||
        !(search->ranks = sweep_parse_list("--ranks", given.ranks ? given.ranks : "2..5",
                                           LIST_EVERY, 1, MOST_RANKS, error)) ||
        !(search->launcher.command =
              split_words("--launcher", given.launcher ? given.launcher : usual, error)) ||
        !parse_subjects(&given, request->subjects, library, error))
        return FALSE;
    list_sort_unique(search->ranks);
    if (!library && !given.tuning)
        note("note: collsim does not know the algorithms of %s, so none is forced", title);
    return TRUE;
}

void check_request_clear(CheckRequest *request)
{
    g_clear_pointer(&request->subjects, g_array_unref);
    g_clear_pointer(&request->search.ranks, g_array_unref);
    g_clear_pointer(&request->search.limits.counts, g_array_unref);
    g_strfreev(request->search.launcher.command);
}
