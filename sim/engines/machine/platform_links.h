/* Links that SimGrid loads without a word, and on which no message can then be timed. */
#pragma once

#include "sim/engines/machine/platform_xml.h"

/* Fails on a zero bandwidth or a negative latency in a link that a route uses. `source` is the text
 * of the file. Loopback links count only with `shared_nodes`. */
gboolean platform_links_check(xmlDoc *document, const char *path, const char *source,
                              gboolean shared_nodes, GError **error);
