#include "sim/tools/load/compile.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/support/paths.h"
#include "sim/tools/load/instrumentation.h"
#include "sim/tools/load/programs.h"

#define RUNTIME_HEADERS "sim/engines/runtime/include"
#define SMPI_HEADERS "sim/engines/smpi/include"

Language language_of(const char *file)
{
    return g_regex_match_simple("\\.(C|(?i)cc|cp|cpp|cxx|c\\+\\+|hh|hpp|hxx)$", file, G_REGEX_RAW,
                                0)
               ? LANGUAGE_CXX
               : LANGUAGE_C;
}

const char *language_compiler(Language language)
{
    return language == LANGUAGE_CXX ? "c++" : "cc";
}

char *build_write(const Build *build, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(build->folder, name, NULL);
    g_autoptr(GError) problem = NULL;
    if (g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &problem))
        return g_steal_pointer(&path);
    return fail_input(error, "%s", problem->message), NULL;
}

static gboolean declare_profiling_name(const GMatchInfo *match, GString *text, gpointer header)
{
    (void)text;
    g_autofree char *macro = g_match_info_fetch(match, 1), *name = g_match_info_fetch(match, 2);
    g_string_append_printf(header, *macro ? "#define P%s %s\n" : "extern __typeof__(%s) P%s;\n",
                           name, name);
    return FALSE;
}

/* The runtime's mpi.h includes this, so that each of its calls has a PMPI_ name too. */
static gboolean write_profiling_header(const Build *build, GError **error)
{
    g_autoptr(GString) header = g_string_new(NULL);
    g_autoptr(GRegex) call =
        g_regex_new("^(?:(#define)|\\w+) (MPI_\\w+)\\(", G_REGEX_MULTILINE, 0, NULL);
    const char *lists[] = {RUNTIME_HEADERS "/mpi_calls.h", RUNTIME_HEADERS "/mpi_outside.h"};
    for (guint i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autofree char *path = paths_data(lists[i]), *list = files_read(path, NULL, error);
        if (!list)
            return FALSE;
        g_free(g_regex_replace_eval(call, list, -1, 0, 0, declare_profiling_name, header, NULL));
    }
    g_autofree char *written = build_write(build, "collsim_profiling.h", header->str, error);
    return written != NULL;
}

Build *build_new(const Setup *setup, char *const *cflags, GError **error)
{
    Engine engine = setup->engine;
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (; cflags && *cflags; cflags++) {
        g_auto(GStrv) words = NULL;
        g_autoptr(GError) problem = NULL;
        if (g_shell_parse_argv(*cflags, NULL, &words, &problem))
            g_strv_builder_addv(flags, (const char **)words);
        else if (problem->code != G_SHELL_ERROR_EMPTY_STRING)
            return fail_input(error, "--cflags: %s", problem->message), NULL;
    }
    g_autofree char *modules = paths_cache("modules", error);
    g_autofree char *folder = modules ? g_build_filename(modules, "XXXXXX", NULL) : NULL;
    if (folder && !g_mkdtemp(folder))
        return fail_input(error, "cannot write in %s: %s", modules, g_strerror(errno)), NULL;
    if (!folder)
        return NULL;
    g_autoptr(Build) build = g_new(Build, 1);
    *build =
        (Build){engine, setup->is_untimed, g_strv_builder_end(flags), g_steal_pointer(&folder)};
    return engine == ENGINE_SMPI || write_profiling_header(build, error) ? g_steal_pointer(&build)
                                                                         : NULL;
}

void build_free(Build *build)
{
    g_autoptr(GDir) listing = g_dir_open(build->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(build->folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(build->folder);
    g_free(build->folder);
    g_strfreev(build->flags);
    g_free(build);
}

static void add_data(GStrvBuilder *words, const char *option, const char *relative)
{
    g_autofree char *path = paths_data(relative);
    g_strv_builder_add_many(words, option, path, NULL);
}

static GStrvBuilder *start_compiler(const Build *build, Language language, const char *object)
{
    GStrvBuilder *words = g_strv_builder_new();
    g_strv_builder_add_many(words, language_compiler(language), "-c", "-o", object, "-x",
                            language == LANGUAGE_CXX ? "c++" : "c", "-fPIC", NULL);
    add_data(words, "-I", build->engine == ENGINE_SMPI ? SMPI_HEADERS : RUNTIME_HEADERS);
    if (build->engine == ENGINE_SMPI)
        g_strv_builder_add_many(words, "-I", COLLSIM_SMPI_INCLUDE_DIR, NULL);
    return words;
}

static gboolean flag_names_binary(const char *flag)
{
    return g_regex_match_simple("^[^-].*\\.(a|o|so[.0-9]*)$", flag, G_REGEX_RAW, 0);
}

/* One set of flags serves files of both languages, and the linker. */
static void add_users_flags(GStrvBuilder *words, const Build *build, Language language)
{
    for (char **flag = build->flags; *flag; flag++)
        if (g_str_has_prefix(*flag, "-std=")
                ? (strstr(*flag, "++") != NULL) == (language == LANGUAGE_CXX)
                : !flag_names_binary(*flag))
            g_strv_builder_add(words, *flag);
}

/* Optimisation would not change a simulated time, but would blur source lines and drop static
 * functions. Sections let the linker drop a main() and whatever only that calls. The C++ library
 * undoes the macros of the hooks, so there link.c renames the calls. */
static GStrvBuilder *start_for_user(const Build *build, const char *file, const char *object)
{
    Language language = language_of(file);
    GStrvBuilder *words = start_compiler(build, language, object);
    /* The folder's name is random, and must not reach the module. */
    g_autofree char *hidden = g_strdup_printf("-fdebug-prefix-map=%s=.", build->folder);
    g_strv_builder_add_many(words, "-DCOLLSIM_LOADED", "-idirafter", build->folder, hidden, NULL);
    if (language == LANGUAGE_CXX) {
        g_strv_builder_add(words, "-fno-builtin");
    } else {
        g_strv_builder_add(words, "-D_GNU_SOURCE=");
        add_data(words, "-include", "sim/engines/common/hooks.h");
    }
    if (build->is_checked && language == LANGUAGE_C)
        add_data(words, "-include", "sim/engines/instrument/hooks.h");
    if (build->is_checked)
        instrumentation_add_flags(words, language_compiler(language), build->engine);
    add_users_flags(words, build, language);
    g_strv_builder_add_many(words, "-gdwarf-4", "-O0", "-fno-lto", "-fno-omit-frame-pointer",
                            "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections",
                            "-fstack-clash-protection", "-fstack-protector-strong", NULL);
    return words;
}

gboolean build_compile(const Build *build, const char *file, const char *object, GError **error)
{
    g_autoptr(GStrvBuilder) words = start_for_user(build, file, object);
    g_strv_builder_add(words, file);
    return program_run(words, "", FALSE, error);
}

gboolean build_compile_with(const Build *build, const char *file, const char *text,
                            const char *object, GError **error)
{
    g_autoptr(GStrvBuilder) words = start_for_user(build, file, object);
    g_strv_builder_add_many(words, "-Wno-error", "-include", file, "-", NULL);
    return program_run(words, text, TRUE, error);
}

gboolean build_compile_own(const Build *build, Language language, const char *text,
                           const char *object, GError **error)
{
    g_autoptr(GStrvBuilder) words = start_compiler(build, language, object);
    add_data(words, "-I", ".");
    if (language == LANGUAGE_CXX)
        g_strv_builder_add(words, "-O2");
    g_strv_builder_add(words, "-");
    return program_run(words, text, TRUE, error);
}
