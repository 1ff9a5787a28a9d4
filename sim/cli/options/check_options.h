/* The options of `check`. */
#pragma once

#include "sim/cli/common/sweep_options.h"
#include "sim/cli/options/load_options.h"
#include "sim/cli/options/machine_options.h"
#include "sim/tools/check/plan.h"

typedef struct {
    char *algorithms, *op, *roots, *in_place, *blocks, *junit, *known, *write_known;
    char *circumstances[N_CIRCUMSTANCES], *max_size, *message_budget, *tag_limit;
    gboolean plain, default_parameters, strict;
    SweepOptions sweep;
    LoadOptions load;
    MachineOptions machine;
} CheckOptions;

void check_options_add(CheckOptions *options, GOptionContext *context);

gboolean check_options_plan(const CheckOptions *options, const Setup *setup, Plan *plan,
                            GError **error);

/* The words of the command line that any command to reproduce a fault must repeat. */
GStrv check_options_shared_words(const CheckOptions *options);
