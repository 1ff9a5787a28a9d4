/* Adaptive routing within a cluster. A fat tree sprays each message over all of its shortest paths.
 * A torus or a dragonfly offers it a few detours beside its static route. */
#pragma once

#include "sim/engines/flow/route_builder.h"
#include "sim/engines/machine/platform_file.h"

enum { ADAPTIVE_MAX_DETOURS = 6 };

gboolean adaptive_applies(const PlatformHost *host);
gboolean adaptive_has_detours(const PlatformHost *host);

/* In a fat tree, puts each link between switches in the pool of all that could stand in for it. */
void adaptive_spray(Way *way, const PlatformHost *from, const PlatformHost *to);

/* The host whose switch the `index`th detour passes; NULL if there is no such detour. */
const PlatformHost *adaptive_waypoint(const PlatformHost *from, const PlatformHost *to, int index);

/* Where two routes were joined before leg `joint`, removes any link that is crossed only to come
 * back, as that of the waypoint's host is. */
void adaptive_cut_corner(Way *way, guint joint);
