/* The options that only the flow engine has: a machine that is not ideal, and samples of it. */
#pragma once

#include "models/platform/conditions.h"
#include "sim/sweep/pool.h"

typedef struct {
    char *values[N_CONDITIONS];
    GStrv degraded;
    char *samples;
} ConditionOptions;

void condition_options_add(ConditionOptions *options, GOptionContext *context);

/* The name of one that was given, without its dashes; or NULL. */
const char *condition_options_given(const ConditionOptions *options);

/* Checks the values, and makes them settings. */
gboolean condition_options_apply(const ConditionOptions *options, Setup *setup, GError **error);

/* Reads --samples, which is 1 by default. */
gboolean condition_options_samples(const ConditionOptions *options, int *samples, GError **error);

/* Says so if --samples or --seed can have no effect on that machine. */
void condition_options_note_if_idle(const ConditionOptions *options, const Pool *pool);
