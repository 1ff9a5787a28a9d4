/* The engines that `check` starts, and the loaded code compiled for each. */
#pragma once

#include "sim/cli/options/check_options.h"
#include "sim/tools/check/judges.h"

typedef struct {
    const CheckOptions *options;
    Setup *setup; /* of the first engine */
    CollCollective collective;
    GStrv names;           /* as given to --algorithm, or NULL */
    char *needs_real_data; /* why the symbolic engine could not load the code, or NULL */
} CheckEngines;

void check_engines_clear(CheckEngines *engines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckEngines, check_engines_clear)

/* As load_module(). Without --engine, code that only smpi can load makes that the first engine. */
GStrv check_engines_load(CheckEngines *engines, GError **error);

/* `engines` must outlive the judges. */
gboolean check_engines_start(CheckEngines *engines, Judges *judges, GError **error);
