/* The options that describe the machine and the workers, the same in every command. */
#pragma once

#include "sim/cli/options/condition_options.h"

typedef struct {
    char *engine, *platform, *model;
    char *ppn, *placement, *hostfile;
    char *network_model, *send_overhead, *receive_overhead, *eager_limit, *copy_rate, *reduce_rate;
    GStrv settings;
    char *jobs, *launcher;
    gboolean no_cache;
    ConditionOptions conditions;
    gboolean sweeps_ppn; /* set before the options are added, if the command reads a list there */
    gboolean shuffles;   /* likewise, if it takes --placement shuffled */
    gboolean searches;   /* set by a command that times so much that flow is its default */
    gboolean compares;   /* set before the options are added, if --platform may repeat */
    GStrv platforms;     /* its values then, from which the command sets `platform` */
    int fullest_ppn;     /* if not 0, setups are made for so many, in place of --ppn */
    Mapping mapping;     /* --ppn and --placement, once a setup was made */
} MachineOptions;

void machine_options_add(MachineOptions *options, GOptionContext *context);

/* For a command that takes times: those, and the options of the flow engine. */
void machine_options_add_timed(MachineOptions *options, GOptionContext *context);

/* --engine, one of the NULL-terminated `allowed`; the first of them if none was given. */
gboolean machine_options_engine(const MachineOptions *options, const char *const *allowed,
                                Engine *engine, GError **error);

/* The engine that takes the times: --engine, or the one that the other options imply. Fails unless
 * they suit it and name a machine. */
gboolean machine_options_timed_engine(const MachineOptions *options, Engine *engine,
                                      GError **error);

/* Fails if an option was given that only affects times. */
gboolean machine_options_check_untimed(const MachineOptions *options, GError **error);

/* --placement, which is block by default. */
gboolean machine_options_placement(const MachineOptions *options, Placement *placement,
                                   GError **error);

/* The setup for `engine`. For loggp that reads --model, or fits one to --platform. */
Setup *machine_options_setup(MachineOptions *options, Engine engine, GError **error);

/* --jobs, --no-cache and --launcher. */
gboolean machine_options_workers(const MachineOptions *options, PoolOptions *workers,
                                 GError **error);

/* Workers for `setup`, after those and --samples. Prints the engine's notes. */
Pool *machine_options_pool(const MachineOptions *options, const Setup *setup, GError **error);

/* machine_options_pool() for machine_options_setup(). */
Pool *machine_options_start(MachineOptions *options, Engine engine, GError **error);
