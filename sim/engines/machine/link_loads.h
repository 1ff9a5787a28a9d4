/* The bytes that messages put on each link of the platform. */
#pragma once

#include <glib.h>
#include <simgrid/host.h>

typedef struct LinkLoads LinkLoads;

LinkLoads *link_loads_new(void);

/* Adds `bytes` to each link between two hosts. Returns the bandwidth of the narrowest. */
double link_loads_add(LinkLoads *loads, sg_host_t from, sg_host_t to, gint64 bytes);

/* The links that were busy longest, as LinkUse. */
GArray *link_loads_busiest(const LinkLoads *loads, double seconds);

/* Cuts an array of LinkUse down to those, and returns it. */
GArray *link_uses_keep_busiest(GArray *uses);
