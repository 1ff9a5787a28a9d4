#include "sim/native/bench/pairing.h"

#include <sched.h>
#include <stdlib.h>

enum { ANY_SOCKET = -1, MOST_CPUS = 8192 };

static int socket_of_cpu(int cpu)
{
    g_autofree char *path =
        g_strdup_printf("/sys/devices/system/cpu/cpu%d/topology/physical_package_id", cpu);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? (int)strtol(text, NULL, 10) : ANY_SOCKET;
}

/* The one socket that this rank may run on. */
static int own_socket(void)
{
    cpu_set_t allowed[MOST_CPUS / CPU_SETSIZE];
    int socket = ANY_SOCKET;
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return ANY_SOCKET;
    for (int cpu = 0; cpu < MOST_CPUS; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof allowed, allowed))
            continue;
        int next = socket_of_cpu(cpu);
        if (socket != ANY_SOCKET && next != socket)
            return ANY_SOCKET;
        socket = next;
    }
    return socket;
}

static int size_of_node(const CollNodeMap *map, int node)
{
    return map->first[node + 1] - map->first[node];
}

/* The first node with the most ranks, other than `except`; -1 if there is none. */
static int find_fullest(const CollNodeMap *map, int except)
{
    int fullest = -1;
    for (int node = 0; node < map->nodes; node++)
        if (node != except && (fullest < 0 || size_of_node(map, node) > size_of_node(map, fullest)))
            fullest = node;
    return fullest;
}

static void pair_up(GArray *members, const int *ones, const int *others, guint n)
{
    for (guint i = 0; i < n; i++)
        g_array_append_vals(members, (int[]){ones[i], others[i]}, 2);
}

static void pair_within(BenchPairing *pairing, const int *socket_of)
{
    const int *ranks = (const int *)pairing->fullest_node->data;
    guint n = pairing->fullest_node->len;
    for (guint i = 0; i < n; i++)
        pairing->unbound |= n > 1 && socket_of[ranks[i]] == ANY_SOCKET;
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) far = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < n; i++) {
        gboolean shares = pairing->unbound || socket_of[ranks[i]] == socket_of[ranks[0]];
        g_array_append_val(shares ? near : far, ranks[i]);
    }
    g_array_append_vals(pairing->members[LEVEL_SOCKET], near->data, near->len / 2 * 2);
    pair_up(pairing->members[LEVEL_NODE], (int *)near->data, (int *)far->data,
            MIN(near->len, far->len));
}

void bench_pairing_init(BenchPairing *pairing, const CollSession *world)
{
    const CollNodeMap *map = world->node_map;
    int socket = own_socket();
    g_autofree int *socket_of = g_new(int, world->ranks);
    MPI_Allgather(&socket, 1, MPI_INT, socket_of, 1, MPI_INT, MPI_COMM_WORLD);

    int one = find_fullest(map, -1), other = find_fullest(map, one);
    *pairing = (BenchPairing){.fullest_node = g_array_new(FALSE, FALSE, sizeof(int))};
    for (int level = 0; level < N_LEVELS; level++)
        pairing->members[level] = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(pairing->fullest_node, map->members + map->first[one],
                        size_of_node(map, one));
    pair_within(pairing, socket_of);
    if (other >= 0)
        pair_up(pairing->members[LEVEL_NETWORK], map->members + map->first[one],
                map->members + map->first[other], size_of_node(map, other));
}

void bench_pairing_clear(BenchPairing *pairing)
{
    for (int level = 0; level < N_LEVELS; level++)
        g_array_unref(pairing->members[level]);
    g_array_unref(pairing->fullest_node);
}
