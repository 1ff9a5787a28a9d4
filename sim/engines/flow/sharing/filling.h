/* Progressive filling: all rates rise together, and each stops when a link or its limit does. */
#pragma once

#include "sim/engines/flow/sharing/links.h"

/* Sets the rate of each route with flows on one of `links`, and of all that compete with those.
 * Adds the contended links of these routes to `links`, and the routes to `routes`; brings their
 * flows up to the present first. The links must carry `visit`, which no route does yet. Returns the
 * hops that it went over. */
gint64 filling_solve(GPtrArray *links, GPtrArray *routes, guint visit);
