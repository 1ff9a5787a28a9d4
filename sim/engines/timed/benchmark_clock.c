#include "sim/engines/invocation/benchmark.h"
#include "sim/engines/timed/processors.h"

double benchmark_clock(void)
{
    return (double)processors.clocks[runtime_rank()] / TICKS_PER_SECOND;
}
