#include "sim/tools/load/load.h"

#include <dlfcn.h>
#include <string.h>

#include "models/support/error.h"
#include "sim/engines/invocation/invocation.h"
#include "sim/support/interrupt.h"
#include "sim/tools/load/adapter.h"
#include "sim/tools/load/comments.h"
#include "sim/tools/load/link.h"

/* `name` is the one that was not found, or NULL if none of the files' functions was named. */
static GStrv fail_to_find(const GArray *sources, const char *name, GError **error)
{
    g_auto(GStrv) functions = sources_public_functions(sources);
    g_autofree char *list = g_strjoinv(", ", functions);
    const char *nearest = name ? coll_nearest_name(name, (const char **)functions) : NULL;
    if (nearest)
        fail_input(error, "--load: there is no function '%s'; did you mean %s?", name, nearest);
    else if (name)
        fail_input(error, "--load: there is no function '%s', nor such a built-in; public are: %s",
                   name, *list ? list : "none");
    else
        fail_input(error, "--load: name a function with --algorithm; public are: %s",
                   *list ? list : "none");
    return NULL;
}

static gboolean is_other_algorithm(CollCollective collective, const char *name)
{
    return g_ascii_strcasecmp(name, "all") == 0 || g_str_equal(name, "table") ||
           g_str_equal(name, "default") || coll_algorithm_find(collective, name);
}

static GStrv choose_functions(const GArray *sources, CollCollective collective, char *const *names,
                              GError **error)
{
    if (!names) {
        g_auto(GStrv) functions = sources_public_functions(sources);
        return g_strv_length(functions) == 1 ? g_steal_pointer(&functions)
                                             : fail_to_find(sources, NULL, error);
    }
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (; *names; names++) {
        g_autofree char *function = g_strstrip(loaded_function_of(*names));
        if (g_str_has_prefix(*names, "table:") || !sources_find(sources, function, NULL)) {
            if (!is_other_algorithm(collective, function))
                return fail_to_find(sources, function, error);
        } else if (!g_ptr_array_find_with_equal_func(chosen, *names, g_str_equal, NULL)) {
            g_ptr_array_add(chosen, *names);
        }
    }
    return g_strdupv((char **)chosen->pdata);
}

/* The name with its namespaces, borrowed. NULL if there is not exactly one such function. */
static const char *resolve(const GArray *sources, const char *function, const Source **source,
                           GError **error)
{
    g_autoptr(GPtrArray) meanings = NULL;
    *source = sources_find(sources, function, &meanings);
    if (*source && meanings->len == 1)
        return meanings->pdata[0];
    g_autofree char *list = *source ? g_strjoinv(" and ", (char **)meanings->pdata) : NULL;
    if (list)
        fail_input(error, "'%s' may be %s; name one of them", function, list);
    else
        fail_input(error, "there is no function '%s'", function);
    return NULL;
}

/* What is said of a template holds for each of its instances. */
static gboolean is_meant(const char *meant, const char *callee)
{
    g_autofree char *plain = function_plain_name(callee);
    return g_str_equal(meant, callee) || (strchr(callee, '<') && g_str_equal(meant, plain)) ||
           (!strchr(meant, ':') && g_str_equal(meant, plain));
}

/* Also refuses a comment about another function, if that is wrong. */
static gboolean apply_comment(const GArray *sources, const DeclaringComment *comment,
                              const char *callee, Declaration *declaration, GError **error)
{
    const Source *source;
    const char *meant =
        comment->function ? resolve(sources, comment->function, &source, error) : NULL;
    if (!comment->function)
        fail_input(error, "no function follows this declaration");
    return meant &&
           comment_read(comment, is_meant(meant, callee) ? declaration : &(Declaration){0}, error);
}

static gboolean declare(const GArray *sources, CollCollective collective, const char *function,
                        GError **error)
{
    const Source *home;
    const char *callee = resolve(sources, function, &home, error);
    Declaration declaration = {0};
    for (guint i = 0; callee && i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        g_autoptr(GArray) comments = comments_find(source->text);
        for (guint n = 0; n < comments->len; n++) {
            const DeclaringComment *comment = &g_array_index(comments, DeclaringComment, n);
            /* Another file's static function may have the same name. */
            gboolean is_foreign = !comment->names_function && source != home;
            if (apply_comment(sources, comment, is_foreign ? "" : callee, &declaration, error))
                continue;
            g_prefix_error(error, "%s:%d: ", source->path, comment->line);
            return FALSE;
        }
    }
    if (callee)
        declaration_register(collective, function, &declaration);
    return callee != NULL;
}

/* The descriptor of each function that `algorithms` names, once. */
static GPtrArray *describe(const GArray *sources, CollCollective collective,
                           char *const *algorithms, GError **error)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    for (; *algorithms; algorithms++) {
        g_autofree char *name = loaded_function_of(*algorithms);
        gboolean is_new = !g_ptr_array_find(functions, loaded_descriptor(name), NULL);
        if (is_new && !declare(sources, collective, name, error))
            return NULL;
        if (is_new)
            g_ptr_array_add(functions, (gpointer)loaded_descriptor(name));
        g_autoptr(CollChoice) choice = loaded_parse(loaded_descriptor(name), *algorithms, error);
        if (!choice)
            return NULL;
    }
    return g_steal_pointer(&functions);
}

static gboolean add_adapters(const Build *build, const GArray *sources, const Source *source,
                             const GPtrArray *functions, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const CollAlgorithm *example = NULL;
    for (guint i = 0; i < functions->len; i++) {
        const CollAlgorithm *function = functions->pdata[i];
        const Source *home = NULL;
        const char *callee = resolve(sources, function->name, &home, NULL);
        if (!home || home != source)
            continue;
        adapter_append_inner(text, function, source, callee);
        example = function;
    }
    if (!example || build_compile_with(build, source->path, text->str, source->object, NULL))
        return TRUE;
    g_autofree char *signature = adapter_signature(example, source);
    return fail_input(error, "%s: an algorithm for %s must look like %s", source->path,
                      coll_collectives[example->collective].name, signature);
}

/* The in-process engines live in this program, so what it lacks they lack. */
static gboolean check_mpi_calls(const char *module, GError **error)
{
    g_autoptr(GHashTable) symbols = symbols_read(module, error);
    if (!symbols)
        return FALSE;
    g_autoptr(GPtrArray) undefined = symbols_of_kind(symbols, SYMBOL_UNDEFINED);
    for (guint i = 0; i < undefined->len; i++) {
        const char *name = undefined->pdata[i];
        if (g_str_has_prefix(name + (*name == 'P'), "MPI") && !dlsym(RTLD_DEFAULT, name))
            return fail_input(error, "--load: this engine lacks %s; use --engine smpi", name);
    }
    return TRUE;
}

static SetUpKept set_up_kept(const LoadOptions *options, const GArray *sources)
{
    const char *caching[] = {"MPI_Comm_set_attr", "PMPI_Comm_set_attr", "MPI_Attr_put",
                             "PMPI_Attr_put"};
    for (guint i = 0; i < G_N_ELEMENTS(caching) && !options->first_call; i++)
        if (sources_call(sources, caching[i]))
            return SET_UP_IN_ATTRIBUTES;
    return options->first_call ? SET_UP_IS_TIMED : SET_UP_IN_GLOBALS;
}

static char *make_module(const LoadOptions *options, const Build *build, const GArray *sources,
                         const GPtrArray *functions, GError **error)
{
    for (guint i = 0; i < sources->len; i++)
        if (!add_adapters(build, sources, &g_array_index(sources, Source, i), functions, error))
            return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < functions->len; i++)
        adapter_append_outer(text, functions->pdata[i]);
    g_string_append_printf(text, "const int " SET_UP_KEPT_SYMBOL " = %d;\n",
                           set_up_kept(options, sources));
    g_autofree char *module = link_module(build, sources, text->str, error);
    return module && (build->engine == ENGINE_SMPI || check_mpi_calls(module, error))
               ? g_steal_pointer(&module)
               : NULL;
}

static GStrv build_module(const LoadOptions *options, CollCollective collective, char *const *names,
                          Setup *setup, GError **error)
{
    g_autoptr(Build) build = build_new(setup, options->cflags, error);
    g_autoptr(GArray) sources = build ? sources_compile(build, options->files, error) : NULL;
    g_auto(GStrv) chosen = sources ? choose_functions(sources, collective, names, error) : NULL;
    if (chosen && *chosen) {
        g_autoptr(GPtrArray) functions = describe(sources, collective, chosen, error);
        g_free(setup->module);
        setup->module = functions ? make_module(options, build, sources, functions, error) : NULL;
        if (!setup->module)
            return NULL;
    }
    return g_steal_pointer(&chosen);
}

GStrv load_module(const LoadOptions *options, CollCollective collective, char *const *names,
                  Setup *setup, GError **error)
{
    if (!options->files && (options->cflags || options->first_call))
        return fail_input(error, "--%s is for --load", options->cflags ? "cflags" : "first-call"),
               NULL;
    if (!options->files)
        return g_new0(char *, 1);
    interrupt_defer(); /* until the folder of objects is gone again */
    GStrv chosen = build_module(options, collective, names, setup, error);
    interrupt_resume();
    return chosen;
}
