/* The names in an object or a module. */
#pragma once

#include <glib.h>

typedef enum {
    SYMBOL_PUBLIC_FUNCTION = 1,
    SYMBOL_STATIC_FUNCTION, /* or an inline one, or an instance of a template */
    SYMBOL_WRITABLE,
    SYMBOL_UNDEFINED
} SymbolKind;

/* From each name, as the linker knows it, to its SymbolKind. */
GHashTable *symbols_read(const char *path, GError **error);

/* The same with the names of the source, such as "space::ring<4>". C++ functions that take no
 * communicator are left out. */
GHashTable *symbols_read_as_written(const char *path, GError **error);

/* Those of one kind, sorted; the strings are borrowed. */
GPtrArray *symbols_of_kind(GHashTable *symbols, SymbolKind kind);

/* Those of one kind that are `name` or, if there is none, `name` within a namespace or class. */
GPtrArray *symbols_named(GHashTable *symbols, SymbolKind kind, const char *name);
