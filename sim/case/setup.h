/* The simulated machine and the engine: what all cases of a sweep share. Workers get a copy. */
#pragma once

#include "algorithms/patterns/node_map.h"
#include "sim/case/case.h"

typedef enum { ENGINE_SMPI, ENGINE_LOGGP, ENGINE_SYMBOLIC, ENGINE_FLOW, N_ENGINES } Engine;

extern const char *const engine_names[N_ENGINES + 1];

typedef struct {
    Engine engine;
    char *platform;    /* path of a SimGrid XML file, or NULL */
    int nodes;         /* smpi without a platform: how many nodes to make up */
    JsonObject *model; /* loggp: the model's document */
    gboolean
        shares_nodes; /* some case has a ppn above 1, so the machine needs links within nodes */
    GStrv hosts;      /* from a hostfile: one entry for each slot, so a name may repeat; or NULL */
    /* "key:value" for SimGrid's settings and for collsim/copy-rate and collsim/reduce-rate. They
     * beat the platform file. */
    GStrv settings;
    gboolean is_untimed; /* for a check */
    char *module;        /* the shared object built from --load for this engine, or NULL */
} Setup;

Setup *setup_new(Engine engine);
Setup *setup_copy(const Setup *setup);
void setup_free(Setup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setup, setup_free)

/* Replaces an earlier value of `key`. */
void setup_set(Setup *setup, const char *key, const char *value);

extern const Codec setup_codec;

/* The value that `settings` gives `key`, or NULL. */
const char *setup_get(const Setup *setup, const char *key);

/* Fails if the hostfile, or else `platform_hosts` hosts, cannot hold the ranks. 0 sets no limit. */
gboolean setup_check_ranks(const Setup *setup, int platform_hosts, int ranks, Mapping mapping,
                           GError **error);

/* The ppn, or the slots of the hostfile's first host. */
int setup_ranks_per_node(const Setup *setup, Mapping mapping);

/* The nodes that the ranks take, also if they do not fit the hostfile. */
int setup_count_nodes(const Setup *setup, int ranks, Mapping mapping);

/* Places the ranks. With a hostfile, node n is its n-th distinct host. */
CollNodeMap *setup_place(const Setup *setup, int ranks, Mapping mapping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CollNodeMap, coll_node_map_free)
