#include "sim/case/setup.h"

#include <string.h>

#include "models/support/error.h"

const char *const engine_names[N_ENGINES + 1] = {"smpi", "loggp", "symbolic", "flow"};

const Codec setup_codec = CODEC(
    Setup, FIELD(Setup, engine), FIELD_AS(FIELD_PATH, Setup, platform, NULL), FIELD(Setup, nodes),
    FIELD(Setup, model), FIELD(Setup, shares_nodes), FIELD(Setup, hosts), FIELD(Setup, settings),
    FIELD(Setup, is_untimed), FIELD_AS(FIELD_PATH, Setup, module, NULL));

Setup *setup_new(Engine engine)
{
    Setup *setup = g_new0(Setup, 1);
    setup->engine = engine;
    setup->nodes = 1;
    return setup;
}

Setup *setup_copy(const Setup *setup)
{
    g_autoptr(JsonObject) object = codec_encode(&setup_codec, setup);
    Setup *copy = g_new0(Setup, 1);
    codec_decode(&setup_codec, object, copy);
    return copy;
}

void setup_free(Setup *setup)
{
    codec_clear(&setup_codec, setup);
    g_free(setup);
}

static const char *value_of(const char *setting, const char *key)
{
    gsize length = strlen(key);
    return strncmp(setting, key, length) == 0 && setting[length] == ':' ? setting + length + 1
                                                                        : NULL;
}

void setup_set(Setup *setup, const char *key, const char *value)
{
    g_autoptr(GStrvBuilder) settings = g_strv_builder_new();
    for (char **setting = setup->settings; setting && *setting; setting++)
        if (!value_of(*setting, key))
            g_strv_builder_add(settings, *setting);
    g_autofree char *added = g_strconcat(key, ":", value, NULL);
    g_strv_builder_add(settings, added);
    g_strfreev(setup->settings);
    setup->settings = g_strv_builder_end(settings);
}

const char *setup_get(const Setup *setup, const char *key)
{
    for (char **setting = setup->settings; setting && *setting; setting++)
        if (value_of(*setting, key))
            return value_of(*setting, key);
    return NULL;
}

gboolean setup_check_ranks(const Setup *setup, int platform_hosts, int ranks, Mapping mapping,
                           GError **error)
{
    if (setup->hosts)
        return (guint)ranks <= g_strv_length(setup->hosts) ||
               fail_input(error, "too few hosts: %d ranks, but the hostfile has %u slots", ranks,
                          g_strv_length(setup->hosts));
    int ppn = MAX(mapping.ppn, 1), needed = (ranks - 1) / ppn + 1;
    return platform_hosts == 0 || needed <= platform_hosts ||
           fail_input(error,
                      "too few hosts: %d ranks at %d a node need %d, but %s has %d; raise --ppn or "
                      "use a larger platform",
                      ranks, ppn, needed, setup->platform, platform_hosts);
}

int setup_ranks_per_node(const Setup *setup, Mapping mapping)
{
    int slots = 0;
    for (char **host = setup->hosts; host && *host; host++)
        slots += g_str_equal(*host, setup->hosts[0]);
    return setup->hosts ? slots : MAX(mapping.ppn, 1);
}

typedef struct {
    int node;
    int round; /* how many slots of the node come before this one */
} Slot;

static int compare_rounds(gconstpointer a, gconstpointer b)
{
    const Slot *first = a, *second = b;
    return first->round != second->round ? first->round - second->round
                                         : first->node - second->node;
}

static void label_by_hostfile(const Setup *setup, int ranks, Placement placement, int *labels)
{
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
    for (char **host = setup->hosts; *host; host++) {
        const Slot *before = g_hash_table_lookup(latest, *host);
        Slot slot = before ? (Slot){before->node, before->round + 1}
                           : (Slot){(int)g_hash_table_size(latest), 0};
        g_hash_table_insert(latest, *host, g_memdup2(&slot, sizeof slot));
        g_array_append_val(slots, slot);
    }
    if (placement == PLACEMENT_CYCLIC)
        g_array_sort(slots, compare_rounds);
    g_assert((guint)ranks <= slots->len);
    for (int rank = 0; rank < ranks; rank++)
        labels[rank] = g_array_index(slots, Slot, rank).node;
}

/* The same for each rank count on every machine. */
static void shuffle(int *labels, int ranks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(ranks);
    for (int rank = ranks - 1; rank > 0; rank--) {
        int other = g_rand_int_range(random, 0, rank + 1), label = labels[rank];
        labels[rank] = labels[other];
        labels[other] = label;
    }
}

CollNodeMap *setup_place(const Setup *setup, int ranks, Mapping mapping)
{
    g_autofree int *labels = g_new(int, ranks);
    int ppn = MAX(mapping.ppn, 1), nodes = (ranks - 1) / ppn + 1;
    if (setup->hosts)
        label_by_hostfile(setup, ranks, mapping.placement, labels);
    else
        for (int rank = 0; rank < ranks; rank++)
            labels[rank] = mapping.placement == PLACEMENT_CYCLIC ? rank % nodes : rank / ppn;
    if (mapping.placement == PLACEMENT_SHUFFLED)
        shuffle(labels, ranks);
    return coll_node_map_new(ranks, labels);
}

int setup_count_nodes(const Setup *setup, int ranks, Mapping mapping)
{
    int ppn = setup_ranks_per_node(setup, mapping);
    if (!setup->hosts || (guint)ranks > g_strv_length(setup->hosts))
        return (ranks - 1) / MAX(ppn, 1) + 1;
    g_autoptr(CollNodeMap) map = setup_place(setup, ranks, mapping);
    return map->nodes;
}
