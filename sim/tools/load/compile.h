/* The compiler, the linker and nm, as one engine needs them. */
#pragma once

#include "sim/case/setup.h"

typedef struct {
    Engine engine;
    GStrv flags;  /* the user's */
    char *folder; /* for what is made on the way; removed with the build */
} Build;

Build *build_new(Engine engine, char *const *cflags, GError **error);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

/* Compiles a user's file; the compiler's messages go to standard error as they are. */
gboolean build_compile(const Build *build, const char *file, const char *object, GError **error);

/* The same with `text` after the file's end. Its warnings have been shown, so only errors are. */
gboolean build_compile_with(const Build *build, const char *file, const char *text,
                            const char *object, GError **error);

/* Compiles collsim's own `text`. */
gboolean build_compile_own(const Build *build, const char *text, const char *object,
                           GError **error);

/* Links the objects and returns the module's path, which its content decides. */
char *build_link(const Build *build, const GPtrArray *objects, GError **error);

typedef enum {
    SYMBOL_PUBLIC_FUNCTION,
    SYMBOL_STATIC_FUNCTION,
    SYMBOL_WRITABLE,
    SYMBOL_UNDEFINED
} SymbolKind;

/* The names in an object or module, each with its SymbolKind. */
GHashTable *build_symbols(const char *path, GError **error);

/* Those of one kind, sorted; the strings are borrowed. */
GPtrArray *build_symbols_of_kind(GHashTable *symbols, SymbolKind kind);
