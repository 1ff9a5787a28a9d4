/* The one platform of this process, loaded into SimGrid before any simulation forks off. */
#pragma once

#include <simgrid/host.h>

#include "sim/case/setup.h"
#include "sim/engines/machine/platform_file.h"
#include "sim/worker/jobs.h"

/* Loads it, as a WorkerPrepare. SimGrid may still refuse a setting in
 * `start_engine`, which may be NULL. Without a platform in the setup, all nodes are one host. */
gboolean machine_prepare(const Setup *setup, void (*start_engine)(void), SetupReply *reply,
                         GError **error);

/* The host of a node of setup_place(), with its rates filled in. */
const PlatformHost *machine_host(int node);
sg_host_t machine_simgrid_host(int node);
sg_host_t machine_simgrid_host_of(const PlatformHost *host);

/* Of the platform or, if there is one, of the hostfile. */
int machine_host_count(void);

/* Whether their rates do. */
gboolean machine_hosts_differ(void);

const PlatformFile *machine_file(void);

/* NULL if it was not given and collsim has no default for it. */
const char *machine_setting(const char *key);

/* A path from which SimGrid, which reads only files, can load `text`. */
char *machine_text_as_file(const char *text);

/* JobHandlers that need the platform but no simulation. */
gboolean machine_hosts_job(const Setup *setup, gconstpointer request, gpointer reply,
                           GError **error);
gboolean machine_routes_job(const Setup *setup, gconstpointer request, gpointer reply,
                            GError **error);