/* A platform's XML, between the bytes that SimGrid takes and the tree that libxml2 gives. */
#pragma once

#include <glib.h>
#include <libxml/tree.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* Takes well-formed XML in any encoding, and the faults that SimGrid's lexer overlooks. */
xmlDoc *platform_xml_parse(const char *path, const char *bytes, gsize length, GError **error);

/* The document in the one form that SimGrid loads, with each element on its line. The settings of
 * a <config> are left out: SimGrid gets them from settings_to_arguments(). */
char *platform_xml_serialise(xmlDoc *document);

gboolean platform_xml_is(const xmlNode *node, const char *name);

/* Empty if absent. */
const char *platform_xml_attribute(xmlNode *node, const char *name);
