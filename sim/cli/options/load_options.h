/* --load and --cflags. */
#pragma once

#include "sim/tools/load/load.h"

void load_options_add(LoadOptions *options, GOptionContext *context);
