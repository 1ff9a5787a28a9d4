/* The command line of `collsim-bench check`. */
#pragma once

#include "sim/native/check/search.h"

typedef struct {
    Search search;
    GArray *subjects; /* of Subject */
    char *programs;   /* a folder, or NULL */
} CheckRequest;

/* `title` names the installed library, and `library` is NULL unless collsim knows it. */
gboolean check_request_parse(CheckRequest *request, char **argv, const char *title,
                             const Library *library, GError **error);
void check_request_clear(CheckRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckRequest, check_request_clear)
