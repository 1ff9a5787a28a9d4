/* Makes a FlowRoute of SimGrid's links, as SimGrid's own network model would use them. */
#pragma once

#include <glib.h>
#include <simgrid/link.h>

#include "sim/engines/flow/sharing/links.h"

/* One link of a route. */
typedef struct {
    sg_link_t link;
    FlowLink *shared; /* what it competes on: the link's own, a pool of links, or NULL */
    double share;
} Leg;

/* The way from one host to another. */
typedef struct {
    GArray *legs;   /* of Leg */
    double latency; /* seconds */
} Way;

static inline void way_clear(Way *way)
{
    g_clear_pointer(&way->legs, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Way, way_clear)

/* Appends SimGrid's route. Ends the run if there is none. */
void way_extend(Way *way, sg_host_t from, sg_host_t to);

/* `back` is the way of the acknowledgements, and may be empty. Free the result with g_free(). */
FlowRoute *route_build(const Way *way, const Way *back, gboolean leaves_host);
