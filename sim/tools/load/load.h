/* --load: users' own MPI files, compiled into a module for one engine. */
#pragma once

#include "sim/case/case.h"
#include "sim/case/setup.h"

typedef struct {
    GStrv files;
    GStrv cflags;        /* each entry is split into words as a shell would */
    gboolean first_call; /* time it, even if it sets things up for later ones */
} LoadOptions;

/* Compiles the files for the setup's engine, sets its module and registers what the functions
 * declare. Returns those of `names` that are functions of the files, with or without parameters:
 * their cases are `loaded`. The other names must be built-ins, "all" or tables. NULL for `names`
 * stands for the files' only public function.
 *
 * Without --load it returns an empty list and leaves the setup alone. */
GStrv load_module(const LoadOptions *options, CollCollective collective, char *const *names,
                  Setup *setup, GError **error);
