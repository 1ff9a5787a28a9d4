/* The compiler, as one engine needs it. */
#pragma once

#include "sim/case/setup.h"

typedef enum { LANGUAGE_C, LANGUAGE_CXX } Language;

/* By the name's ending. */
Language language_of(const char *file);

typedef struct {
    Engine engine;
    gboolean is_checked;
    GStrv flags;  /* the user's */
    char *folder; /* for what is made on the way; removed with the build */
} Build;

Build *build_new(const Setup *setup, char *const *cflags, GError **error);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

/* Compiles a user's file; the compiler's messages go to standard error as they are. */
gboolean build_compile(const Build *build, const char *file, const char *object, GError **error);

/* The same with `text` after the file's end. Its warnings have been shown, so only errors are. */
gboolean build_compile_with(const Build *build, const char *file, const char *text,
                            const char *object, GError **error);

/* Compiles collsim's own `text`. */
gboolean build_compile_own(const Build *build, Language language, const char *text,
                           const char *object, GError **error);

/* "cc" or "c++". */
const char *language_compiler(Language language);

/* Writes a file in the build's folder, and returns its path. */
char *build_write(const Build *build, const char *name, const char *text, GError **error);
