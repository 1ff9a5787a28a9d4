/* A summary of any platform file. */
#pragma once

#include "sim/sweep/pool.h"

/* What the pool's SMPI worker has built: "hosts", "cores", "clusters", "routes" and "settings". */
JsonObject *description_new(Pool *pool, GError **error);

/* The same for people to read. */
char *description_to_text(JsonObject *description);
