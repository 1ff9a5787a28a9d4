/* --load and --cflags. */
#pragma once

#include "sim/tools/load/load.h"

void load_options_add(LoadOptions *options, GOptionContext *context);

/* Those and --first-call. */
void load_options_add_for_timing(LoadOptions *options, GOptionContext *context);
