/* Hosts and links that are slower than the platform says. */
#pragma once

#include <glib.h>

/* Finds what the conditions name. Fails on a name that the platform lacks. */
gboolean degradation_prepare(GError **error);

/* How many times slower an sg_host_t or an sg_link_t is; 1 if it is sound. */
double degradation_of(const void *host_or_link);

/* Of sg_link_t. */
const GPtrArray *degradation_links(void);
