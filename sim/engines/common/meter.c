#include "sim/engines/common/meter.h"

#include "models/support/lists.h"

typedef struct {
    gint64 key; /* source * ranks + destination */
    gint64 messages, bytes;
} Pair;

Meter *meter_new(int ranks, gboolean traffic)
{
    Meter *meter = g_new0(Meter, 1);
    meter->ranks = ranks;
    meter->of_rank = g_new0(MeterRank, ranks);
    if (traffic)
        meter->pairs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return meter;
}

void meter_free(Meter *meter)
{
    if (!meter)
        return;
    g_clear_pointer(&meter->pairs, g_hash_table_unref);
    g_free(meter->of_rank);
    g_free(meter);
}

void meter_restart(Meter *meter)
{
    *meter = (Meter){meter->ranks, meter->of_rank, .pairs = meter->pairs};
    for (int rank = 0; rank < meter->ranks; rank++) {
        meter->of_rank[rank].messages = 0;
        meter_count_scratch(meter, rank, 0);
    }
    if (meter->pairs)
        g_hash_table_remove_all(meter->pairs);
}

void meter_count_pair(Meter *meter, int source, int destination, gint64 bytes)
{
    gint64 key = (gint64)source * meter->ranks + destination;
    Pair *pair = g_hash_table_lookup(meter->pairs, &key);
    if (!pair) {
        pair = g_new0(Pair, 1);
        pair->key = key;
        g_hash_table_add(meter->pairs, pair);
    }
    pair->messages++;
    pair->bytes += bytes;
}

static int compare_pairs(gconstpointer a, gconstpointer b)
{
    const Pair *first = a, *second = b;
    return COMPARE(first->key, second->key);
}

GArray *meter_traffic(const Meter *meter)
{
    if (!meter->pairs)
        return NULL;
    GArray *traffic = g_array_new(FALSE, FALSE, sizeof(TrafficPair));
    g_autoptr(GList) pairs = g_list_sort(g_hash_table_get_keys(meter->pairs), compare_pairs);
    for (const GList *link = pairs; link; link = link->next) {
        const Pair *pair = link->data;
        TrafficPair row = {(int)(pair->key / meter->ranks), (int)(pair->key % meter->ranks),
                           pair->messages, pair->bytes};
        g_array_append_val(traffic, row);
    }
    return traffic;
}

Counters meter_counters(const Meter *meter)
{
    gint64 busiest = 0;
    for (int rank = 0; rank < meter->ranks; rank++)
        busiest = MAX(busiest, meter->of_rank[rank].messages);
    return (Counters){meter->messages,     meter->bytes_sent,    busiest,
                      meter->bytes_copied, meter->bytes_reduced, meter->peak_scratch};
}
