/* The links between two hosts, on any version of SimGrid. */
#pragma once

#include <glib.h>
#include <simgrid/host.h>

/* Of sg_link_t, in order. The next call overwrites them. */
const GPtrArray *route_links(sg_host_t from, sg_host_t to);
