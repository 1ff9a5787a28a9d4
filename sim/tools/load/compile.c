#include "sim/tools/load/compile.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/findings/site.h"
#include "sim/support/paths.h"

Build *build_new(Engine engine, char *const *cflags, GError **error)
{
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
    Build build = {engine, g_strv_builder_end(flags), g_steal_pointer(&folder)};
    return g_memdup2(&build, sizeof build);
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

static void take_input(gpointer file)
{
    dup2(GPOINTER_TO_INT(file), STDIN_FILENO);
}

/* Returns what the program printed, or NULL if it failed. With `quiet`, it prints to standard error
 * only if it fails. GSubprocess needs threads, and hangs if `ulimit -v` leaves no room for one. */
static char *run(GStrvBuilder *words, const char *input, gboolean quiet, GError **error)
{
    g_auto(GStrv) command = g_strv_builder_end(words);
    g_autofree char *output = NULL, *complaints = NULL;
    int given = memfd_create("input", MFD_CLOEXEC), status;
    gboolean ran =
        pwrite(given, input, strlen(input), 0) == (ssize_t)strlen(input) &&
        g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, take_input, GINT_TO_POINTER(given),
                     &output, quiet ? &complaints : NULL, &status, NULL);
    close(given);
    if (!ran)
        return fail_input(error, "--load needs %s, which cannot be run", command[0]), NULL;
    if (g_spawn_check_wait_status(status, NULL))
        return g_steal_pointer(&output);
    if (complaints)
        fputs(complaints, stderr);
    return fail_input(error, "%s failed", command[0]), NULL;
}

static gboolean run_compiler(GStrvBuilder *words, const char *input, gboolean quiet, GError **error)
{
    g_autofree char *output = run(words, input, quiet, error);
    return output != NULL;
}

static void add_data(GStrvBuilder *words, const char *option, const char *relative)
{
    g_autofree char *path = paths_data(relative);
    g_strv_builder_add_many(words, option, path, NULL);
}

static GStrvBuilder *start_compiler(const Build *build, const char *object)
{
    GStrvBuilder *words = g_strv_builder_new();
    g_strv_builder_add_many(words, "cc", "-c", "-o", object, "-x", "c", "-fPIC", NULL);
    if (build->engine == ENGINE_SMPI)
        g_strv_builder_add_many(words, "-I", COLLSIM_SMPI_INCLUDE_DIR, NULL);
    else
        add_data(words, "-I", "sim/engines/runtime/include");
    return words;
}

/* Optimisation would not change a simulated time, but would blur source lines and drop static
 * functions. Sections let the linker drop a main() and whatever only that calls. */
static GStrvBuilder *start_for_user(const Build *build, const char *object)
{
    GStrvBuilder *words = start_compiler(build, object);
    g_strv_builder_add(words, "-D_GNU_SOURCE=");
    add_data(words, "-include", "sim/engines/common/hooks.h");
    if (build->engine == ENGINE_SYMBOLIC) {
        add_data(words, "-include", "sim/engines/symbolic/hooks.h");
        g_strv_builder_add(words, "-fsanitize=thread");
    }
    g_strv_builder_addv(words, (const char **)build->flags);
    g_strv_builder_add_many(words, "-gdwarf-4", "-O0", "-fno-omit-frame-pointer",
                            "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections",
                            "-fstack-clash-protection", "-fstack-protector-strong", NULL);
    return words;
}

gboolean build_compile(const Build *build, const char *file, const char *object, GError **error)
{
    g_autoptr(GStrvBuilder) words = start_for_user(build, object);
    g_strv_builder_add(words, file);
    return run_compiler(words, "", FALSE, error);
}

gboolean build_compile_with(const Build *build, const char *file, const char *text,
                            const char *object, GError **error)
{
    g_autoptr(GStrvBuilder) words = start_for_user(build, object);
    g_strv_builder_add_many(words, "-Wno-error", "-include", file, "-", NULL);
    return run_compiler(words, text, TRUE, error);
}

gboolean build_compile_own(const Build *build, const char *text, const char *object, GError **error)
{
    g_autoptr(GStrvBuilder) words = start_compiler(build, object);
    add_data(words, "-I", ".");
    g_strv_builder_add(words, "-");
    return run_compiler(words, text, TRUE, error);
}

/* Sends the instrumentation's calls to sim/engines/symbolic/instrument.c. */
static gboolean add_object(GStrvBuilder *words, const char *object, GError **error)
{
    g_autoptr(GHashTable) symbols = build_symbols(object, error);
    if (!symbols)
        return FALSE;
    g_autoptr(GPtrArray) undefined = build_symbols_of_kind(symbols, SYMBOL_UNDEFINED);
    for (guint i = 0; i < undefined->len; i++) {
        g_autofree char *wrap = g_strconcat("-Wl,--wrap=", undefined->pdata[i], NULL);
        if (g_str_has_prefix(undefined->pdata[i], "__tsan_"))
            g_strv_builder_add(words, wrap);
    }
    g_strv_builder_add(words, object);
    return TRUE;
}

char *build_link(const Build *build, const GPtrArray *objects, GError **error)
{
    g_autofree char *linked = g_build_filename(build->folder, "module", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "cc", "-shared", "-Wl,--gc-sections", "-o", linked, NULL);
    for (guint i = 0; i < objects->len; i++)
        if (!add_object(words, objects->pdata[i], error))
            return NULL;
    g_strv_builder_addv(words, (const char **)build->flags);
    g_strv_builder_add(words, "-lm");
    gsize length = 0;
    g_autofree char *content =
        run_compiler(words, "", FALSE, error) ? files_read(linked, &length, error) : NULL;
    if (!content)
        return NULL;

    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (void *)content, length);
    g_autofree char *modules = g_path_get_dirname(build->folder);
    g_autofree char *module = g_strdup_printf("%s/%.32s" SITE_MODULE_SUFFIX, modules, digest);
    if (g_rename(linked, module) != 0)
        return fail_input(error, "cannot write %s: %s", module, g_strerror(errno)), NULL;
    return g_steal_pointer(&module);
}

/* -1 for what is of no interest, such as constants. */
static int symbol_kind(char class, const char *section)
{
    if (class == 'T' || class == 't')
        return class == 'T' ? SYMBOL_PUBLIC_FUNCTION : SYMBOL_STATIC_FUNCTION;
    if (class == 'U')
        return SYMBOL_UNDEFINED;
    gboolean is_data = class && strchr("BbCDdGgSs", class);
    return is_data && !g_str_has_prefix(section, ".data.rel.ro") ? SYMBOL_WRITABLE : -1;
}

GHashTable *build_symbols(const char *path, GError **error)
{
    enum { NAME, CLASS = 2, SECTION = 6, N_FIELDS };
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "nm", "--format=sysv", path, NULL);
    g_autofree char *output = run(words, "", TRUE, error);
    if (!output)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    GHashTable *symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "|", -1);
        int kind = g_strv_length(fields) == N_FIELDS
                       ? symbol_kind(*g_strstrip(fields[CLASS]), fields[SECTION])
                       : -1;
        if (kind >= 0)
            g_hash_table_insert(symbols, g_strdup(g_strstrip(fields[NAME])), GINT_TO_POINTER(kind));
    }
    return symbols;
}

GPtrArray *build_symbols_of_kind(GHashTable *symbols, SymbolKind kind)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(symbols), (GCompareFunc)g_strcmp0);
    for (GList *key = keys; key; key = key->next)
        if (g_hash_table_lookup(symbols, key->data) == GINT_TO_POINTER(kind))
            g_ptr_array_add(names, key->data);
    return names;
}
