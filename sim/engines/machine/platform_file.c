#include "sim/engines/machine/platform_file.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/units.h"
#include "sim/engines/machine/platform_links.h"

typedef struct {
    const char *path;
    gboolean shared_nodes;
    PlatformFile *file;
    GChecksum *checksum;
    GHashTable *noted; /* the subjects of the notes so far */
} PlatformReader;

/* One note for each `subject`, or a property of every host would give thousands. */
G_GNUC_PRINTF(4, 5)
static void add_note(PlatformReader *reader, const xmlNode *node, const char *subject,
                     const char *format, ...)
{
    if (!g_hash_table_add(reader->noted, g_strdup(subject)))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *name = g_utf8_make_valid(reader->path, -1);
    g_ptr_array_add(reader->file->notes,
                    g_strdup_printf("%s:%ld: %s", name, xmlGetLineNo(node), text));
}

static gboolean blame(const PlatformReader *reader, const xmlNode *node, GError **error)
{
    g_prefix_error(error, "%s:%ld: ", reader->path, xmlGetLineNo(node));
    return FALSE;
}

static void add_setting(PlatformReader *reader, const xmlNode *property, const char *key,
                        const char *value)
{
    const char *earlier = g_hash_table_lookup(reader->file->config, key);
    if (earlier && !g_str_equal(earlier, value))
        add_note(reader, property, key,
                 "%s has one value for the whole machine: '%s' replaces '%s'", key, value, earlier);
    g_hash_table_insert(reader->file->config, g_strdup(key), g_strdup(value));
    g_hash_table_insert(reader->file->config_lines, g_strdup(key),
                        GSIZE_TO_POINTER(xmlGetLineNo(property)));
}

/* SimGrid takes any property, so these are no errors. */
static void note_stray_property(PlatformReader *reader, const xmlNode *property, const char *key)
{
    const char *meant = setting_key_resembles_ours(key);
    if (meant)
        add_note(reader, property, key, "%s is ignored; did you mean %s?", key, meant);
    else if (platform_xml_is(property->parent, "host") &&
             g_strv_contains((const char *[]){"smpi/os", "smpi/ois", "smpi/or", NULL}, key))
        add_note(reader, property, key,
                 "%s in a <host> is read only by the smpi engine, and only without a node", key);
    else if (setting_key_is_simgrids(key))
        add_note(reader, property, key,
                 "%s is ignored in a <%s>, as under smpirun; move it to a <config> at the start "
                 "of the <platform>",
                 key, property->parent->name);
    else if (g_ascii_strncasecmp(key, "collsim", strlen("collsim")) == 0)
        add_note(reader, property, key, "%s is ignored: collsim has no such property", key);
}

static gboolean read_own_property(PlatformReader *reader, xmlNode *property, const char *key,
                                  HostRates *rates, GError **error)
{
    const char *value = platform_xml_attribute(property, "value");
    const xmlNode *owner = property->parent;
    gboolean is_group = platform_xml_is(owner, "zone") || platform_xml_is(owner, "AS") ||
                        platform_xml_is(owner, "cluster");
    double *rate = g_str_equal(key, COPY_RATE_KEY)     ? &rates->copy
                   : g_str_equal(key, REDUCE_RATE_KEY) ? &rates->reduce
                                                       : NULL;
    if (platform_xml_is(owner, "config"))
        return fail_input(error, "%s belongs in a zone, cluster or host, not in <config>", key);
    if (rate && !is_group && !platform_xml_is(owner, "host"))
        add_note(reader, property, key,
                 "%s is ignored in a <%s>; move it to a zone, cluster or host", key, owner->name);
    if (rate)
        return units_parse_rate(value, rate, error);
    add_setting(reader, property, key, value);
    if (!is_group)
        add_note(reader, property, key, "%s holds for the whole machine, not only for this <%s>",
                 key, owner->name);
    return TRUE;
}

static gboolean read_property(PlatformReader *reader, xmlNode *property, HostRates *rates,
                              GError **error)
{
    const char *key = platform_xml_attribute(property, "id");
    if (setting_key_is_ours(key))
        return read_own_property(reader, property, key, rates, error);
    if (!setting_key_check_ours(key, error))
        return FALSE;
    if (platform_xml_is(property->parent, "config"))
        add_setting(reader, property, key, platform_xml_attribute(property, "value"));
    else
        note_stray_property(reader, property, key);
    return TRUE;
}

static void add_host(PlatformReader *reader, char *name, HostRates rates)
{
    PlatformHost host = {.name = name, .rates = rates};
    g_array_append_val(reader->file->hosts, host);
}

/* SimGrid reads a number up to its last digit, and drops the rest. */
static gboolean read_radical_number(const char *text, gint64 *number, gboolean *exact)
{
    char *end;
    *number = g_ascii_strtoll(text, &end, 10);
    *exact &= !end[strspn(end, " ")];
    return end != text && *number >= 0 && *number <= G_MAXINT;
}

/* A radical is a list of numbers and ranges: "1-29,58". */
static gboolean add_numbered_hosts(PlatformReader *reader, xmlNode *node, HostRates rates,
                                   GError **error)
{
    g_auto(GStrv) ranges = g_strsplit(platform_xml_attribute(node, "radical"), ",", -1);
    for (char **range = ranges; *range; range++) {
        g_auto(GStrv) ends = g_strsplit(*range, "-", -1);
        gint64 first, last;
        gboolean exact = TRUE;
        if (!ends[0] || g_strv_length(ends) > 2 || !read_radical_number(ends[0], &first, &exact) ||
            !read_radical_number(ends[ends[1] != NULL], &last, &exact) ||
            (last < first && !ranges[1]))
            return fail_input(error, "'%s' in the radical is not a range such as 0-15", *range);
        if (!exact || last < first)
            add_note(reader, node, *range, "SimGrid takes '%s' in the radical for %d hosts", *range,
                     (int)CLAMP(last - first + 1, 0, G_MAXINT));
        if (reader->file->hosts->len + last - first >= PLATFORM_FILE_MAX_HOSTS)
            return fail_input(error, "more hosts than the limit of %d", PLATFORM_FILE_MAX_HOSTS);
        for (gint64 number = first; number <= last; number++)
            add_host(reader,
                     g_strdup_printf("%s%d%s", platform_xml_attribute(node, "prefix"), (int)number,
                                     platform_xml_attribute(node, "suffix")),
                     rates);
    }
    return TRUE;
}

/* Without one, SimGrid sends a node's own messages out to the switch and back. */
static void supply_loopback(PlatformReader *reader, xmlNode *cluster)
{
    if (!reader->shared_nodes || *platform_xml_attribute(cluster, "loopback_bw"))
        return;
    xmlSetProp(cluster, BAD_CAST "loopback_bw", BAD_CAST DEFAULT_LOOPBACK_BANDWIDTH);
    if (!*platform_xml_attribute(cluster, "loopback_lat"))
        xmlSetProp(cluster, BAD_CAST "loopback_lat", BAD_CAST DEFAULT_LOOPBACK_LATENCY);
    reader->file->loopback_added = TRUE;
}

static gboolean digest_profiles(PlatformReader *reader, xmlNode *node, GError **error)
{
    for (const xmlAttr *each = node->properties; each; each = each->next) {
        const char *name = (const char *)each->name, *value = platform_xml_attribute(node, name);
        if (!*value || (!g_str_has_suffix(name, "_file") && !g_str_equal(name, "file")))
            continue;
        g_autofree char *folder = g_path_get_dirname(reader->path);
        g_autofree char *beside = g_build_filename(folder, value, NULL);
        g_autofree char *profile =
            files_read(g_file_test(value, G_FILE_TEST_EXISTS) ? value : beside, NULL, error);
        if (!profile)
            return FALSE;
        reader->file->has_profiles = TRUE;
        g_checksum_update(reader->checksum, (const guchar *)profile, -1);
    }
    return TRUE;
}

/* The cluster's hosts are those from `first` on. SimGrid checks the parameters. */
static void add_shape(PlatformFile *file, xmlNode *node, guint first)
{
    g_auto(GStrv) numbers =
        g_strsplit_set(platform_xml_attribute(node, "topo_parameters"), ",;", -1);
    guint count = g_strv_length(numbers);
    PlatformCluster *cluster = g_malloc(sizeof *cluster + count * sizeof(int));
    *cluster = (PlatformCluster){g_intern_string(platform_xml_attribute(node, "topology")),
                                 (int)(file->hosts->len - first), (int)count};
    for (guint i = 0; i < count; i++)
        cluster->parameters[i] = (int)g_ascii_strtoll(numbers[i], NULL, 10);
    g_ptr_array_add(file->clusters, cluster);
    for (guint i = first; i < file->hosts->len; i++) {
        g_array_index(file->hosts, PlatformHost, i).cluster = cluster;
        g_array_index(file->hosts, PlatformHost, i).position = (int)(i - first);
    }
}

static void note_features(PlatformFile *file, xmlNode *node)
{
    file->has_coordinates |= *platform_xml_attribute(node, "coordinates") != 0;
    file->has_profiles |= platform_xml_is(node, "trace_connect") ||
                          g_str_equal(platform_xml_attribute(node, "sharing_policy"), "WIFI");
}

/* `rates` are those of the enclosing elements. */
static gboolean read_element(PlatformReader *reader, xmlNode *node, HostRates rates, GError **error)
{
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        if (platform_xml_is(child, "prop") && !read_property(reader, child, &rates, error))
            return blame(reader, child, error);
    if (!digest_profiles(reader, node, error))
        return blame(reader, node, error);
    note_features(reader->file, node);
    guint first_host = reader->file->hosts->len;
    if (platform_xml_is(node, "host") || platform_xml_is(node, "peer"))
        add_host(reader, g_strdup(platform_xml_attribute(node, "id")), rates);
    if (platform_xml_is(node, "cluster"))
        supply_loopback(reader, node);
    if ((platform_xml_is(node, "cluster") || platform_xml_is(node, "cabinet")) &&
        !add_numbered_hosts(reader, node, rates, error))
        return blame(reader, node, error);
    if (*platform_xml_attribute(node, "topo_parameters"))
        add_shape(reader->file, node, first_host);
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        if (!read_element(reader, child, rates, error))
            return FALSE;
    return TRUE;
}

static void host_clear(gpointer host)
{
    g_free(((PlatformHost *)host)->name);
}

static PlatformFile *read_bytes(const char *path, const char *bytes, gsize length,
                                gboolean shared_nodes, GError **error)
{
    g_autoptr(xmlDoc) document = platform_xml_parse(path, bytes, length, error);
    if (!document)
        return NULL;
    g_autoptr(PlatformFile) file = g_new0(PlatformFile, 1);
    file->hosts = g_array_new(FALSE, FALSE, sizeof(PlatformHost));
    g_array_set_clear_func(file->hosts, host_clear);
    file->clusters = g_ptr_array_new_with_free_func(g_free);
    file->config = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    file->config_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    file->notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)bytes, (gssize)length);

    PlatformReader reader = {path, shared_nodes, file, checksum, noted};
    if (!read_element(&reader, xmlDocGetRootElement(document), (HostRates){0}, error) ||
        !platform_links_check(document, path, bytes, shared_nodes, error))
        return NULL;
    if (file->hosts->len == 0) {
        fail_input(error, "%s is not a SimGrid platform with hosts", path);
        return NULL;
    }
    file->digest = g_strdup(g_checksum_get_string(checksum));
    file->text = platform_xml_serialise(document);
    return g_steal_pointer(&file);
}

PlatformFile *platform_file_read(const char *path, gboolean shared_nodes, GError **error)
{
    gsize length;
    g_autofree char *bytes = files_read(path, &length, error);
    return bytes ? read_bytes(path, bytes, length, shared_nodes, error) : NULL;
}

PlatformFile *platform_file_minimal(int hosts, GError **error)
{
    g_autofree char *text = g_strdup_printf(
        "<platform version='4.1'><cluster id='all' prefix='node' suffix='' radical='0-%d' "
        "speed='1Gf' bw='10GBps' lat='1us' loopback_bw='10GBps' loopback_lat='1us'/></platform>",
        hosts - 1);
    return read_bytes("the cluster with a node for each rank", text, strlen(text), FALSE, error);
}

void platform_file_free(PlatformFile *file)
{
    g_array_unref(file->hosts);
    g_ptr_array_unref(file->clusters);
    g_hash_table_unref(file->config);
    g_hash_table_unref(file->config_lines);
    g_ptr_array_unref(file->notes);
    g_free(file->digest);
    g_free(file->text);
    g_free(file);
}
