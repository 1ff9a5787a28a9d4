#include "sim/engines/common/meter.h"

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
    g_clear_pointer(&meter->pairs, g_hash_table_unref);
    g_free(meter->of_rank);
    g_free(meter);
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
    return (first->key > second->key) - (first->key < second->key);
}

static JsonArray *traffic_rows(const Meter *meter)
{
    JsonArray *rows = json_array_new();
    g_autoptr(GList) pairs = g_list_sort(g_hash_table_get_keys(meter->pairs), compare_pairs);
    for (const GList *link = pairs; link; link = link->next) {
        const Pair *pair = link->data;
        JsonArray *row = json_array_sized_new(4);
        json_array_add_int_element(row, pair->key / meter->ranks);
        json_array_add_int_element(row, pair->key % meter->ranks);
        json_array_add_int_element(row, pair->messages);
        json_array_add_int_element(row, pair->bytes);
        json_array_add_array_element(rows, row);
    }
    return rows;
}

JsonObject *meter_reply(const Meter *meter, double time_us)
{
    gint64 busiest = 0;
    for (int rank = 0; rank < meter->ranks; rank++)
        busiest = MAX(busiest, meter->of_rank[rank].messages);
    JsonObject *reply = json_object_new();
    json_object_set_string_member(reply, "status", "ok");
    json_object_set_double_member(reply, "time_us", time_us);
    json_object_set_int_member(reply, "messages", meter->messages);
    json_object_set_int_member(reply, "bytes_sent", meter->bytes_sent);
    json_object_set_int_member(reply, "busiest_rank_messages", busiest);
    json_object_set_int_member(reply, "bytes_copied", meter->bytes_copied);
    json_object_set_int_member(reply, "bytes_reduced", meter->bytes_reduced);
    json_object_set_int_member(reply, "peak_scratch", meter->peak_scratch);
    if (meter->pairs)
        json_object_set_array_member(reply, "traffic", traffic_rows(meter));
    return reply;
}

JsonObject *meter_refusal(const char *status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    JsonObject *reply = json_object_new();
    json_object_set_string_member(reply, "status", status);
    json_object_set_string_member(reply, "note", cause);
    return reply;
}
