/* How long a search on a platform will take. */
#pragma once

#include "sim/tools/tune/grid.h"

/* Says so, and names what is faster, if searching `spans` may take an hour of CPU time or more. */
void effort_warn(const Search *search, const GArray *spans, const Pool *deciding);
