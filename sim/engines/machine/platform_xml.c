#include "sim/engines/machine/platform_xml.h"

#include <libxml/parser.h>
#include <string.h>

#include "models/support/error.h"
#include "sim/engines/machine/platform_file.h"

gboolean platform_xml_is(const xmlNode *node, const char *name)
{
    return g_strcmp0((const char *)node->name, name) == 0;
}

const char *platform_xml_attribute(xmlNode *node, const char *name)
{
    const xmlAttr *found = xmlHasProp(node, BAD_CAST name);
    gboolean has_text =
        found && found->type == XML_ATTRIBUTE_NODE && found->children && found->children->content;
    return has_text ? (const char *)found->children->content : "";
}

/* The end of the comment or processing instruction that starts at `at`; NULL if there is none. */
static const char *end_of_remark(const char *at)
{
    gboolean comment = strncmp(at, "<!--", 4) == 0;
    if (!comment && strncmp(at, "<?", 2) != 0)
        return NULL;
    const char *closer = comment ? "-->" : "?>", *end = strstr(at + (comment ? 4 : 2), closer);
    return end ? end + strlen(closer) : at + strlen(at);
}

/* The length of the element's name in a tag that opens like <hostid="a"; otherwise 0. */
static gsize fused_name_length(const char *tag)
{
    /* Of two names with the same start, the longer is first. */
    static const char *const elements[] = {
        "platform", "config",  "prop", "zoneRoute", "zone",        "ASroute",        "AS",
        "cluster",  "cabinet", "peer", "host_link", "host",        "router",         "route",
        "link_ctn", "link",    "disk", "backbone",  "bypassRoute", "bypassZoneRoute"};
    const char *after = tag + strcspn(tag, " \t\r\n=<>");
    if (after[strspn(after, " \t\r\n")] != '=')
        return 0;
    for (guint i = 0; i < G_N_ELEMENTS(elements); i++)
        if (strncmp(tag, elements[i], strlen(elements[i])) == 0)
            return strlen(elements[i]);
    return 0;
}

/* SimGrid needs no blank before an attribute, and allows control characters. It skips comments and
 * declarations wherever they stand and whatever they hold. Every line keeps its number. */
static GString *mend_markup(const char *text)
{
    GString *mended = g_string_new(NULL);
    gboolean in_tag = FALSE;
    char quote = '\0';
    const char *skip_to = text, *name_end = NULL;
    for (const char *at = text; *at; at++) {
        const char *remark_end = at < skip_to || quote ? NULL : end_of_remark(at);
        skip_to = remark_end ? remark_end : skip_to;
        gboolean blank = at < skip_to || (guchar)*at < ' ';
        g_string_append_c(mended, blank && *at != '\n' ? ' ' : *at);
        if (blank)
            continue;
        if (*at == quote || at == name_end) {
            g_string_append_c(mended, ' ');
            quote = '\0';
        } else if (!quote && in_tag && (*at == '"' || *at == '\'')) {
            quote = *at;
        } else if (!quote && (*at == '<' || *at == '>')) {
            in_tag = *at == '<';
            name_end = in_tag ? at + fused_name_length(at + 1) : NULL;
        }
    }
    return mended;
}

/* SimGrid ignores the declared encoding and takes any bytes. */
static char *mend(const char *text)
{
    g_autoptr(GString) mended = mend_markup(text);
    return g_utf8_validate(mended->str, -1, NULL)
               ? g_strdup(mended->str)
               : g_convert(mended->str, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
}

static void keep_first_error(void *error, xmlError *cause)
{
    if (cause->level == XML_ERR_FATAL && !*(GError **)error) {
        g_autofree char *message = g_strchomp(g_strdup(cause->message));
        fail_input(error, "%d: malformed XML: %s", cause->line, message);
    }
}

static xmlDoc *parse_strictly(const char *path, const char *bytes, gsize length, GError **error)
{
    GError *cause = NULL;
    xmlSetStructuredErrorFunc(&cause, keep_first_error);
    g_autoptr(xmlDoc) document =
        xmlReadMemory(bytes, (int)length, NULL, NULL, XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (cause)
        g_propagate_prefixed_error(error, cause, "%s:", path);
    else if (!document)
        fail_input(error, "%s is empty", path);
    return cause ? NULL : g_steal_pointer(&document);
}

xmlDoc *platform_xml_parse(const char *path, const char *bytes, gsize length, GError **error)
{
    /* Text with zero bytes, such as UTF-16, is nothing that SimGrid takes. */
    gboolean mendable = strlen(bytes) == length;
    xmlDoc *document = parse_strictly(path, bytes, length, mendable ? NULL : error);
    if (document || !mendable)
        return document;
    g_autofree char *mended = mend(bytes);
    return parse_strictly(path, mended, strlen(mended), error);
}

typedef struct {
    GString *text;
    long line;
} Writer;

static void write_content(Writer *writer, const xmlNode *node)
{
    xmlChar *content = xmlNodeGetContent(node);
    g_autofree char *escaped = g_markup_escape_text(content ? (const char *)content : "", -1);
    xmlFree(content);
    g_string_append(writer->text, escaped);
    for (const char *at = escaped; *at; at++)
        writer->line += *at == '\n';
}

/* SimGrid 4.0 crashes on a cluster with a topology that is the whole platform. */
static gboolean needs_outer_zone(xmlNode *node)
{
    const char *topology = platform_xml_attribute(node, "topology");
    return platform_xml_is(node, "cluster") && platform_xml_is(node->parent, "platform") &&
           *topology && !g_str_equal(topology, "FLAT");
}

/* libxml2's own writer would move lines, and write é as a reference that SimGrid misreads. */
static void write_element(Writer *writer, xmlNode *node)
{
    for (; writer->line < xmlGetLineNo(node); writer->line++)
        g_string_append_c(writer->text, '\n');
    gboolean in_zone = needs_outer_zone(node);
    g_string_append_printf(writer->text, "%s<%s",
                           in_zone ? "<zone id=\"collsim platform\" routing=\"Full\">" : "",
                           node->name);
    for (const xmlAttr *each = node->properties; each; each = each->next) {
        g_string_append_printf(writer->text, " %s=\"", each->name);
        write_content(writer, (const xmlNode *)each);
        g_string_append_c(writer->text, '"');
    }
    g_string_append_c(writer->text, '>');
    for (xmlNode *child = node->children; child; child = child->next) {
        if (platform_xml_is(node, "config") && platform_xml_is(child, "prop"))
            continue;
        if (child->type == XML_ELEMENT_NODE)
            write_element(writer, child);
        else if (child->type != XML_COMMENT_NODE && child->type != XML_PI_NODE &&
                 !xmlIsBlankNode(child))
            write_content(writer, child);
    }
    g_string_append_printf(writer->text, "</%s>%s", node->name, in_zone ? "</zone>" : "");
}

char *platform_xml_serialise(xmlDoc *document)
{
    Writer writer = {g_string_new(SIMGRID_PROLOGUE), 1};
    write_element(&writer, xmlDocGetRootElement(document));
    return g_string_free(g_string_append_c(writer.text, '\n'), FALSE);
}
