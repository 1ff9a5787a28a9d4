#include "sim/tools/load/adapter.h"

#include "sim/engines/invocation/invocation.h"

#define QUOTED(...) #__VA_ARGS__
#define EXPANDED(...) QUOTED(__VA_ARGS__)
#define DECLARED(argument) EXPANDED(COLL_PARAMETER(argument)) " "
#define PASSED(argument) "collsim_" #argument ", "

static const struct {
    const char *declared, *passed;
} signatures[COLL_N_COLLECTIVES] = {
#define COLLECTIVE(ID, name, library, SIGNATURE, ...)                                              \
    {SIGNATURE(DECLARED) "MPI_Comm comm", SIGNATURE(PASSED) "collsim_comm"},
#include "algorithms/base/collectives.def"
};

/* The types are those that convert to whatever a user may have declared. */
#define INNER_FUNCTION                                                                             \
    "int inner_%s(void *collsim_sendbuf, long collsim_sendcount, "                                 \
    "MPI_Datatype collsim_sendtype, void *collsim_recvbuf, void *collsim_total, "                  \
    "long collsim_count, int *collsim_sendcounts, int *collsim_senddispls, int *collsim_counts, "  \
    "int *collsim_displs, MPI_Datatype collsim_type, MPI_Op collsim_op, "                          \
    "int collsim_root, MPI_Comm collsim_comm, const long *collsim_parameters)"

/* What C does by itself: a buffer converts to any pointer. And a function may return nothing. */
static const char *const preludes[] = {
    [LANGUAGE_C] = "#pragma GCC diagnostic error \"-Wincompatible-pointer-types\"\n"
                   "#pragma GCC diagnostic error \"-Wint-conversion\"\n"
                   "#pragma GCC diagnostic error \"-Wimplicit-function-declaration\"\n"
                   "#include <mpi.h>\n"
                   "#define COLLSIM_CODE(call) __builtin_choose_expr("
                   "__builtin_types_compatible_p(__typeof__(call), void), (call, 0), call)\n",
    [LANGUAGE_CXX] = "#include <mpi.h>\n"
                     "struct collsim_any { void *at; "
                     "template <class T> operator T *() const { return (T *)at; } };\n"
                     "struct collsim_code { int value; };\n"
                     "template <class T> static collsim_code operator,(T value, collsim_code) "
                     "{ return {(int)value}; }\n"
                     "#define COLLSIM_CODE(call) (call, collsim_code{0}).value\n"};

static const char *const buffers[] = {"collsim_sendbuf", "collsim_recvbuf", "collsim_total"};

/* Borrowed from the source's symbols, or NULL. */
static const char *variable_for(const CollParam *param, const Source *source)
{
    for (SymbolKind kind = SYMBOL_WRITABLE; kind <= SYMBOL_UNDEFINED; kind++) {
        g_autoptr(GPtrArray) names = symbols_named(source->symbols, kind, param->name);
        if (names->len > 0)
            return names->pdata[0];
    }
    return NULL;
}

void adapter_append_inner(GString *text, const CollAlgorithm *function, const Source *source,
                          const char *callee)
{
    gboolean is_cxx = language_of(source->path) == LANGUAGE_CXX;
    g_autofree char *symbol = loaded_symbol(function->name);
    g_autoptr(GString) passed = g_string_new(signatures[function->collective].passed);
    for (guint i = 0; is_cxx && i < G_N_ELEMENTS(buffers); i++) {
        g_autofree char *converting = g_strdup_printf("collsim_any{%s}", buffers[i]);
        g_string_replace(passed, buffers[i], converting, 0);
    }
    g_string_append_printf(text, "%s%s" INNER_FUNCTION "\n{\n",
                           text->len == 0 ? preludes[language_of(source->path)] : "",
                           is_cxx ? "extern \"C\" " : "", symbol);
    for (int i = 0; function->params[i]; i++) {
        const char *variable = variable_for(function->params[i], source);
        if (variable)
            g_string_append_printf(text, "%s = collsim_parameters[%d];\n", variable, i);
        else
            g_string_append_printf(passed, ", (int)collsim_parameters[%d]", i);
    }
    g_string_append_printf(text, "return COLLSIM_CODE((%s(%s)));\n}\n", callee, passed->str);
}

void adapter_append_outer(GString *text, const CollAlgorithm *function)
{
    g_autofree char *symbol = loaded_symbol(function->name);
    g_string_append_printf(
        text,
        "#include <algorithms/call.h>\n" INNER_FUNCTION ";\n"
        "static int run_%s(const CollArguments *given, const int64_t *parameters)\n{\n"
        "return inner_%s((void *)given->sendbuf, given->sendcount, given->sendtype, "
        "given->recvbuf, given->total, given->count, (int *)given->sendcounts, "
        "(int *)given->senddispls, (int *)given->counts, (int *)given->displs, given->type, "
        "given->op, given->root, given->comm, parameters);\n}\n"
        "const struct { __typeof__(run_%s) *run; CollAlgorithm descriptor; } %s = "
        "{run_%s, {.collective = %d, .name = \"%s\", .params = {",
        symbol, symbol, symbol, symbol, symbol, symbol, function->collective, function->name);
    for (const CollParam *const *param = function->params; *param; param++)
        g_string_append_printf(
            text, "&(const CollParam){\"%s\", %d, \"%s\", .min = %d, .max = %d}, ", (*param)->name,
            (*param)->kind, (*param)->preset, (int)(*param)->min, (int)(*param)->max);
    g_string_append(text, "0}}};\n");
}

char *adapter_signature(const CollAlgorithm *function, const Source *source)
{
    GString *text = g_string_new("int f(");
    g_string_append(text, signatures[function->collective].declared);
    for (const CollParam *const *param = function->params; *param; param++)
        if (!variable_for(*param, source))
            g_string_append_printf(text, ", int %s", (*param)->name);
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}
