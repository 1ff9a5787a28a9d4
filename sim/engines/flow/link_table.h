/* The links that routes have come across so far. They last as long as the worker. */
#pragma once

#include <glib.h>
#include <simgrid/link.h>

#include "sim/engines/flow/sharing/links.h"

/* Takes `name`. */
FlowLink *link_table_add(char *name, double bytes_per_second);

/* With all of the node's ports if it lies `between_hosts`, and after any degradation. */
double link_table_bandwidth(sg_link_t link, gboolean between_hosts);

/* NULL for a link on which messages do not compete. */
FlowLink *link_table_find(sg_link_t link, gboolean between_hosts);

void link_table_reset(void);

/* Of FlowLink. */
const GPtrArray *link_table_all(void);
