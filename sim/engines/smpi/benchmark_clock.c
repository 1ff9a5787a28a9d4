#include <simgrid/engine.h>

#include "sim/engines/invocation/benchmark.h"

double benchmark_clock(void)
{
    return simgrid_get_clock();
}
