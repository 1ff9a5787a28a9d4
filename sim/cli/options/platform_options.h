/* The options that state a cluster's shape and figures, for `platform` and `calibrate`. */
#pragma once

#include "models/platform/figures.h"

typedef struct {
    char *hosts, *cores, *oversubscription, *hosts_per_switch, *switches_per_group, *dimensions;
    char *figures[N_FIGURES];
    char *node, *quantities[N_NODE_QUANTITIES];
    char *noise, *allocation, *routing;
    char *comment, *output;
} PlatformOptions;

void platform_options_add(PlatformOptions *options, GOptionContext *context);

/* The default platform with its topology, cores and conditions, and apart from it the figures. */
gboolean platform_options_read(const PlatformOptions *options, const char *topology,
                               Platform *platform, Figures *figures, GError **error);
