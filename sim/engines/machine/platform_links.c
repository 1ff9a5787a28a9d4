#include "sim/engines/machine/platform_links.h"

#include <math.h>

#include "models/support/error.h"

typedef enum {
    ALWAYS,
    IF_ROUTED,        /* a route must name the link */
    IF_DELAYING,      /* SimGrid leaves the link out if its latency is zero too */
    IF_DELAYING_LOCAL /* the same, and only ranks that share a node use it */
} Use;

static const struct {
    const char *element, *bandwidth, *latency;
    Use use;
} links[] = {
    {"link", "bandwidth", "latency", IF_ROUTED},
    {"backbone", "bandwidth", "latency", ALWAYS},
    {"cabinet", "bw", "lat", ALWAYS},
    {"peer", "bw_in", "lat", ALWAYS},
    {"peer", "bw_out", "lat", ALWAYS},
    {"cluster", "bw", "lat", ALWAYS},
    {"cluster", "bb_bw", "bb_lat", IF_DELAYING},
    {"cluster", "loopback_bw", "loopback_lat", IF_DELAYING_LOCAL},
};

typedef struct {
    const char *path, *source;
    gboolean shared_nodes;
    GHashTable *routed; /* the links' ids */
} LinkChecker;

static void collect_routed(xmlNode *node, GHashTable *routed)
{
    if (platform_xml_is(node, "link_ctn"))
        g_hash_table_add(routed, (gpointer)platform_xml_attribute(node, "id"));
    if (platform_xml_is(node, "host_link")) {
        g_hash_table_add(routed, (gpointer)platform_xml_attribute(node, "up"));
        g_hash_table_add(routed, (gpointer)platform_xml_attribute(node, "down"));
    }
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        collect_routed(child, routed);
}

static gboolean is_routed(const LinkChecker *checker, xmlNode *link)
{
    static const char *const halves[] = {"", "_UP", "_DOWN"};
    gboolean routed = FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(halves); i++) {
        g_autofree char *id = g_strconcat(platform_xml_attribute(link, "id"), halves[i], NULL);
        routed |= g_hash_table_contains(checker->routed, id);
    }
    return routed;
}

/* Without its unit. 0 if absent, and NAN if it is no number, which SimGrid reports itself. */
static double figure(xmlNode *node, const char *name)
{
    const char *text = platform_xml_attribute(node, name);
    char *end;
    double number = g_ascii_strtod(text, &end);
    return end == text && *text ? NAN : number;
}

/* libxml2 knows only the line on which a tag ends. */
static long line_of(const LinkChecker *checker, xmlNode *node, const char *name)
{
    g_auto(GStrv) lines = g_strsplit(checker->source, "\n", -1);
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s*=", name);
    long last = xmlGetLineNo(node);
    gboolean findable = xmlHasProp(node, BAD_CAST name) && last <= (long)g_strv_length(lines);
    for (long line = last; findable && line > 0; line--)
        if (g_regex_match_simple(pattern, lines[line - 1], G_REGEX_RAW, 0))
            return line;
    return last;
}

static gboolean refuse(const LinkChecker *checker, xmlNode *node, const char *name, const char *why,
                       GError **error)
{
    return fail_input(error, "%s:%ld: %s '%s' has %s=\"%s\"%s", checker->path,
                      line_of(checker, node, name), node->name, platform_xml_attribute(node, "id"),
                      name, platform_xml_attribute(node, name), why);
}

static gboolean check_link(const LinkChecker *checker, xmlNode *node, guint kind, GError **error)
{
    double bandwidth = figure(node, links[kind].bandwidth);
    double latency = figure(node, links[kind].latency);
    Use use = links[kind].use;
    if ((bandwidth > 0 && latency >= 0) || (use == IF_ROUTED && !is_routed(checker, node)) ||
        (use == IF_DELAYING_LOCAL && !checker->shared_nodes))
        return TRUE;
    if (latency < 0)
        return refuse(checker, node, links[kind].latency,
                      "; give a latency of zero or more, such as 1us", error);
    /* SimGrid itself reports a required attribute that is missing. */
    gboolean exists =
        use >= IF_DELAYING ? latency > 0 : *platform_xml_attribute(node, links[kind].bandwidth);
    if (exists && bandwidth <= 0 && !*platform_xml_attribute(node, "bandwidth_file"))
        return refuse(checker, node, links[kind].bandwidth,
                      ", and at zero bandwidth no message arrives; give a rate such as 100Gbps, "
                      "or a very high one for a link that sets no limit",
                      error);
    return TRUE;
}

static gboolean check_element(const LinkChecker *checker, xmlNode *node, GError **error)
{
    for (guint kind = 0; kind < G_N_ELEMENTS(links); kind++)
        if (platform_xml_is(node, links[kind].element) && !check_link(checker, node, kind, error))
            return FALSE;
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        if (!check_element(checker, child, error))
            return FALSE;
    return TRUE;
}

gboolean platform_links_check(xmlDoc *document, const char *path, const char *source,
                              gboolean shared_nodes, GError **error)
{
    g_autoptr(GHashTable) routed = g_hash_table_new(g_str_hash, g_str_equal);
    collect_routed(xmlDocGetRootElement(document), routed);
    LinkChecker checker = {path, source, shared_nodes, routed};
    return check_element(&checker, xmlDocGetRootElement(document), error);
}
