/* The one platform of this process, loaded into SimGrid before any simulation forks off. */
#pragma once

#include <simgrid/host.h>

#include "sim/case/setup.h"
#include "sim/engines/machine/platform_file.h"

/* Loads it, and returns what a WorkerPrepare does. SimGrid may still refuse a setting in
 * `start_engine`. Without a platform in the setup, all nodes are one host. */
JsonObject *machine_prepare(const Setup *setup, void (*start_engine)(void), GError **error);

/* Fails if there are too few hosts. */
gboolean machine_check_ranks(const Setup *setup, int ranks, GError **error);

/* The host of a node of setup_place(), with its rates filled in. */
const PlatformHost *machine_host(int node);
sg_host_t machine_simgrid_host(int node);

/* One of the settings that collsim gives a default. */
const char *machine_setting(const char *key);

/* A path from which SimGrid, which reads only files, can load `text`. */
char *machine_text_as_file(const char *text);

/* JobHandlers that need the platform but no simulation. */
JsonObject *describe_job(const Setup *setup, JsonObject *request, GError **error);
JsonObject *floor_job(const Setup *setup, JsonObject *request, GError **error);
