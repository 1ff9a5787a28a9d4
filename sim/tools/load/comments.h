/* Declarations in a file's comments: "collsim: CLAUSE" above a function, or "collsim NAME: CLAUSE"
 * anywhere. */
#pragma once

#include "sim/case/declaration.h"

typedef struct {
    int line;
    char *function; /* NULL if none follows */
    gboolean names_function;
    char *clauses;
} DeclaringComment;

/* Of DeclaringComment. */
GArray *comments_find(const char *text);

gboolean comment_read(const DeclaringComment *comment, Declaration *declaration, GError **error);
