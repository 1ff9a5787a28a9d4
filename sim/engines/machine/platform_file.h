/* What SimGrid's C interface does not tell of a platform file: the order of its hosts, which
 * settings it makes itself, and collsim's own properties. */
#pragma once

#include "sim/engines/machine/setting_keys.h"

#define SIMGRID_PROLOGUE                                                                           \
    "<?xml version='1.0'?><!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">"
#define DEFAULT_LOOPBACK_BANDWIDTH "10GBps"
#define DEFAULT_LOOPBACK_LATENCY "100ns"

enum { PLATFORM_FILE_MAX_HOSTS = 1 << 20 };

typedef struct {
    double copy, reduce; /* bytes a second; 0 where the file gives none */
} HostRates;

/* A <cluster> with a topology. */
typedef struct {
    const char *topology; /* interned */
    int hosts;
    int n_parameters;
    int parameters[]; /* the numbers of its topo_parameters */
} PlatformCluster;

typedef struct {
    char *name;
    HostRates rates;
    const PlatformCluster *cluster; /* or NULL */
    int position;                   /* in that */
} PlatformHost;

typedef struct {
    GArray *hosts;            /* of PlatformHost, in the order of the file */
    GHashTable *config;       /* key to value: the <config> section, and the effect_keys */
    GHashTable *config_lines; /* key to the number of its line */
    GPtrArray *notes;         /* on what the file says in vain */
    char *digest;             /* of the file and the profiles it names */
    char *text;               /* what SimGrid should load */
    GPtrArray *clusters;
    gboolean has_coordinates;
    gboolean has_profiles; /* or anything else that changes a link in the course of a run */
    gboolean loopback_added;
} PlatformFile;

/* With `shared_nodes`, clusters that lack a loopback link get the default one in `text`. */
PlatformFile *platform_file_read(const char *path, gboolean shared_nodes, GError **error);

/* A cluster of that many hosts, for runs whose time does not matter. */
PlatformFile *platform_file_minimal(int hosts, GError **error);

void platform_file_free(PlatformFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlatformFile, platform_file_free)
