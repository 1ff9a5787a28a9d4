/* Memory that a rank has lost. What its globals still lead to is a cache for later calls. */
#pragma once

#include "sim/engines/symbolic/memory.h"

/* Once the rank has returned. NULL if it has lost none. */
const Block *leaks_find(int rank);
