#include "models/platform/platform.h"

#include <math.h>
#include <string.h>

#include "models/support/units.h"

enum { COMMENT_WIDTH = 96 };

Platform platform_default(void)
{
    return (Platform){
        .cores = 1,
        .loopback_bandwidth = 10e9,
        .loopback_latency = 0.2e-6,
        .eager_limit = 64 << 10,
        .serial_exchange = PLATFORM_NEVER,
        .copy_rate = 10e9,
        .reduce_rate = 5e9,
        .n_ranges = 1,
        .ranges =
            {{.latency_factor = 1, .bandwidth_factor = 1, .send = {0.2e-6}, .receive = {0.2e-6}}},
    };
}

static void append_number(GString *text, const char *before, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, before);
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.6g", value));
}

/* Each of the NULL-terminated `units` is a thousand of the one before. */
static char *format_scaled(double value, const char *const *units)
{
    GString *text = g_string_new(NULL);
    for (; units[1] && value >= 999.9995; units++)
        value /= 1000;
    append_number(text, "", value);
    return g_string_free(g_string_append(text, *units), FALSE);
}

char *platform_format_bits(double bytes_per_second)
{
    return format_scaled(8 * bytes_per_second,
                         (const char *[]){"bps", "kbps", "Mbps", "Gbps", "Tbps", NULL});
}

char *platform_format_rate(double bytes_per_second)
{
    return format_scaled(bytes_per_second,
                         (const char *[]){"Bps", "kBps", "MBps", "GBps", "TBps", NULL});
}

char *platform_format_time(double seconds)
{
    return format_scaled(seconds * 1e9, (const char *[]){"ns", "us", "ms", "s", NULL});
}

/* A comment cannot hold two hyphens in a row, nor a control character. */
static void append_paragraph(GString *xml, const char *paragraph)
{
    g_autofree char *valid = g_utf8_make_valid(paragraph, -1);
    g_autoptr(GString) text = g_string_new(valid);
    while (g_string_replace(text, "--", "-", 0) > 0)
        continue;
    for (char *at = text->str; *at; at++)
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    g_auto(GStrv) words = g_strsplit(text->str, " ", -1);
    gsize column = COMMENT_WIDTH;
    for (char **word = words; *word; word++) {
        if (column + strlen(*word) >= COMMENT_WIDTH) {
            g_string_append(xml, "\n ");
            column = 1;
        }
        g_string_append_printf(xml, " %s", *word);
        column += 1 + strlen(*word);
    }
    g_string_append_c(xml, '\n');
}

static void append_comment(GString *xml, const Platform *platform, const char *remark)
{
    g_autofree char *bandwidth = platform_format_bits(platform->bandwidth);
    g_autofree char *latency = platform_format_time(platform->latency);
    g_autoptr(GString) figures = g_string_new(NULL);
    g_string_printf(figures,
                    "Written by collsim: %s. Each link carries %s in each direction and adds %s.",
                    platform->topology.summary, bandwidth, latency);
    if (platform->topology.oversubscription > 1.05) {
        append_number(figures, " The oversubscription is ",
                      round(platform->topology.oversubscription * 100) / 100);
        g_string_append(figures, ":1.");
    }
    g_string_append(xml, "<!--");
    g_auto(GStrv) paragraphs = g_strsplit(remark ? remark : "", "\n\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        append_paragraph(xml, *paragraph);
    append_paragraph(xml, figures->str);
    g_string_append(xml, "-->\n");
}

/* Frees `value`. */
static void append_property(GString *xml, const char *key, char *value)
{
    g_string_append_printf(xml, "    <prop id=\"%s\" value=\"%s\"/>\n", key, value);
    g_free(value);
}

typedef enum { BY_LATENCY, BY_BANDWIDTH, BY_SEND, BY_RECEIVE } RangeField;

static char *format_field(const PlatformRange *range, RangeField field)
{
    GString *text = g_string_new(NULL);
    const PlatformOverhead *overhead = field == BY_SEND ? &range->send : &range->receive;
    if (field == BY_SEND || field == BY_RECEIVE) {
        append_number(text, ":", overhead->fixed);
        append_number(text, ":", overhead->per_byte);
    } else {
        append_number(text, ":",
                      field == BY_LATENCY ? range->latency_factor : range->bandwidth_factor);
    }
    return g_string_free(text, FALSE);
}

/* SimGrid's "size:values;size:values", where each entry applies above its size. */
static char *format_ranges(const Platform *platform, RangeField field)
{
    gint64 envelope = field == BY_LATENCY || field == BY_BANDWIDTH ? SMPI_ENVELOPE_BYTES : 0;
    GString *text = g_string_new(NULL);
    g_autofree char *previous = NULL;
    for (int i = 0; i < platform->n_ranges; i++) {
        char *values = format_field(&platform->ranges[i], field);
        if (i == 0)
            g_string_append_printf(text, "0%s", values);
        else if (strcmp(values, previous) != 0)
            g_string_append_printf(text, ";%" G_GINT64_FORMAT "%s",
                                   platform->ranges[i].min_bytes - 1 + envelope, values);
        g_free(previous);
        previous = values;
    }
    return g_string_free(text, FALSE);
}

/* Every key is written, so that neither smpirun's defaults nor collsim's come into it. */
static void append_config(GString *xml, const Platform *platform)
{
    g_string_append(xml, "  <config>\n");
    append_property(xml, "smpi/lat-factor", format_ranges(platform, BY_LATENCY));
    append_property(xml, "smpi/bw-factor", format_ranges(platform, BY_BANDWIDTH));
    append_property(xml, "smpi/os", format_ranges(platform, BY_SEND));
    append_property(xml, "smpi/ois", format_ranges(platform, BY_SEND));
    append_property(xml, "smpi/or", format_ranges(platform, BY_RECEIVE));
    append_property(xml, "smpi/async-small-thresh",
                    g_strdup_printf("%" G_GINT64_FORMAT, platform->eager_limit));
    append_property(xml, "smpi/send-is-detached-thresh",
                    g_strdup_printf("%" G_GINT64_FORMAT, platform->eager_limit));
    append_property(xml, "network/crosstraffic", g_strdup(platform->cross_traffic ? "1" : "0"));
    append_property(xml, "network/TCP-gamma", g_strdup("0"));
    g_string_append(xml, "  </config>\n");
}

static char *format_plain(double value)
{
    return format_scaled(value, (const char *[]){"", NULL});
}

static char *format_quantity(NodeUnit unit, double value)
{
    if (unit == NODE_TIME)
        return platform_format_time(value);
    if (unit == NODE_RATE)
        return platform_format_rate(value);
    if (unit == NODE_FREQUENCY)
        return format_scaled(value, (const char *[]){"/s", "k/s", "M/s", "G/s", NULL});
    return unit == NODE_SIZE ? units_format_size((gint64)value) : format_plain(value);
}

static char *format_intra_ranges(const Platform *platform)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < platform->n_intra_ranges; i++) {
        const PlatformIntraRange *range = &platform->intra_ranges[i];
        g_string_append_printf(text, "%s%" G_GINT64_FORMAT, i > 0 ? ";" : "",
                               MAX(range->min_bytes - 1, 0));
        append_number(text, ":", range->overhead.fixed);
        append_number(text, ":", range->overhead.per_byte);
    }
    return g_string_free(text, FALSE);
}

static void append_node(GString *xml, const Platform *platform)
{
    for (NodeQuantity quantity = 0; quantity < N_NODE_QUANTITIES; quantity++) {
        const NodeQuantityInfo *info = &node_quantities[quantity];
        g_autofree char *key = g_strconcat("collsim/", info->name, NULL);
        if (node_states(&platform->node, quantity))
            append_property(xml, key, format_quantity(info->unit, platform->node.value[quantity]));
    }
    if (platform->n_intra_ranges > 0)
        append_property(xml, "collsim/intra-overheads", format_intra_ranges(platform));
}

static void append_conditions(GString *xml, const Platform *platform)
{
    if (platform->noise > 0)
        append_property(xml, "collsim/noise", format_plain(100 * platform->noise));
    if (platform->scattered)
        append_property(xml, "collsim/allocation", g_strdup("scattered"));
    if (platform->adaptive)
        append_property(xml, "collsim/routing", g_strdup("adaptive"));
}

static void append_own_properties(GString *xml, const Platform *platform)
{
    const MemoryModel *memory = &platform->memory;
    append_property(xml, "collsim/copy-rate", platform_format_rate(platform->copy_rate));
    append_property(xml, "collsim/reduce-rate", platform_format_rate(platform->reduce_rate));
    /* A node's cache relieves its memory, even if it speeds up no core. */
    if (memory->cache_bytes > 0 &&
        (memory->cache_speedup > 1 || node_is_described(&platform->node))) {
        append_property(xml, "collsim/cache-size", units_format_size(memory->cache_bytes));
        append_property(xml, "collsim/cache-speedup", format_plain(MAX(memory->cache_speedup, 1)));
    }
    if (memory->fresh_rate > 0)
        append_property(xml, "collsim/fresh-memory-rate", platform_format_rate(memory->fresh_rate));
    if (platform->serial_exchange != PLATFORM_NEVER)
        append_property(xml, "collsim/serial-exchange",
                        units_format_size(platform->serial_exchange));
    if (platform->send_queue)
        append_property(xml, "collsim/send-queue", g_strdup("yes"));
}

static void append_cluster(GString *xml, const Platform *platform)
{
    static const char *const simgrid_names[N_TOPOLOGIES] = {NULL, "FAT_TREE", "TORUS", "DRAGONFLY"};
    const Topology *topology = &platform->topology;
    g_autofree char *bandwidth = platform_format_bits(platform->bandwidth);
    g_autofree char *latency = platform_format_time(platform->latency);
    g_autofree char *loopback_bandwidth = platform_format_rate(platform->loopback_bandwidth);
    g_autofree char *loopback_latency = platform_format_time(platform->loopback_latency);
    g_string_append_printf(
        xml,
        "    <cluster id=\"cluster\" prefix=\"node-\" radical=\"0-%d\" suffix=\"\" speed=\"1Gf\" "
        "core=\"%d\"\n             bw=\"%s\" lat=\"%s\" loopback_bw=\"%s\" loopback_lat=\"%s\"",
        topology->hosts - 1, platform->cores, bandwidth, latency, loopback_bandwidth,
        loopback_latency);
    if (topology->kind != TOPOLOGY_CROSSBAR) {
        g_string_append_printf(xml, "\n             topology=\"%s\" topo_parameters=\"%s\"",
                               simgrid_names[topology->kind], topology->parameters);
    } else if (topology->oversubscription > 1) {
        g_autofree char *backbone = platform_format_bits(platform->bandwidth * topology->hosts /
                                                         topology->oversubscription);
        g_string_append_printf(xml, "\n             bb_bw=\"%s\" bb_lat=\"0s\"", backbone);
    }
    g_string_append(xml, "/>\n");
}

char *platform_to_xml(const Platform *platform, const char *remark)
{
    GString *xml = g_string_new("<?xml version='1.0'?>\n"
                                "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n");
    append_comment(xml, platform, remark);
    g_string_append(xml, "<platform version=\"4.1\">\n");
    append_config(xml, platform);
    g_string_append(xml, "  <zone id=\"world\" routing=\"Full\">\n");
    append_own_properties(xml, platform);
    append_node(xml, platform);
    append_conditions(xml, platform);
    for (int index = 0; validity_keys[index]; index++) {
        char *text = validity_format(&platform->validity, index);
        if (text)
            append_property(xml, validity_keys[index], text);
    }
    append_cluster(xml, platform);
    g_string_append(xml, "  </zone>\n</platform>\n");
    return g_string_free(xml, FALSE);
}
