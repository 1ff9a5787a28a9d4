#include "models/calibration/quantities.h"

#include <math.h>

#include "models/support/units.h"

#define PINGPONG "osu_latency between nodes"
#define STREAM "osu_bw"
#define MANY_PAIRS "osu_mbw_mr"
#define SOCKET "a ping-pong within a socket"
#define SOCKETS "ping-pongs across the sockets"
#define MEMORY "STREAM on all cores"
#define LOCAL "collsim-bench copy reduce_local"
#define COLLECTIVES "timings of collectives, small and large"

const FitQuantityInfo fit_quantities[N_FIT_QUANTITIES] = {
    [FIT_LATENCY] = {"link latency", FIT_DELAY, 0.6e-6, 20e-9, 0.1, 4, USES_NETWORK, PINGPONG},
    [FIT_FLOW_RATE] = {"one message's rate", FIT_RATE, 12.5e9, 1e3, 1e12, 6, USES_NETWORK,
                       PINGPONG},
    [FIT_CARD_WIDTH] = {"the card's rate over that", FIT_RATIO, 1, 1, 64, 1.6, USES_NETWORK,
                        MANY_PAIRS},
    [FIT_MESSAGE_RATE] = {"message rate", FIT_FREQUENCY, 100e6, 1e3, 2e9, 3,
                          USES_NETWORK | USES_NODE, MANY_PAIRS},
    [FIT_SEND_OVERHEAD] = {"send overhead", FIT_DELAY, 0.2e-6, 60e-9, 1e-3, 2, USES_NETWORK,
                           STREAM},
    [FIT_RECEIVE_OVERHEAD] = {"receive overhead", FIT_DELAY, 0.2e-6, 60e-9, 1e-3, 2, USES_NETWORK,
                              STREAM},
    [FIT_EAGER_RATE] = {"eager copies", FIT_RATE, 10e9, 1e9, 100e9, 2, USES_NETWORK, PINGPONG},
    [FIT_RENDEZVOUS_OVERHEAD] = {"rendezvous overhead", FIT_DELAY, 0.3e-6, 50e-9, 1e-3, 3,
                                 USES_NETWORK, PINGPONG},
    [FIT_SOCKET_LATENCY] = {"latency within a socket", FIT_DELAY, 0.2e-6, 20e-9, 1e-4, 2.5,
                            USES_NODE, SOCKET},
    [FIT_SOCKET_RATE] = {"rate within a socket", FIT_RATE, 10e9, 0.3e9, 100e9, 2, USES_NODE,
                         SOCKET},
    [FIT_INTRA_OVERHEAD] = {"overhead within a node", FIT_DELAY, 0.1e-6, 30e-9, 1e-4, 2, USES_NODE,
                            SOCKET},
    [FIT_INTRA_EAGER_RATE] = {"eager copies within a node", FIT_RATE, 20e9, 1e9, 200e9, 2.5,
                              USES_NODE, SOCKET},
    [FIT_INTRA_RENDEZVOUS_OVERHEAD] = {"rendezvous overhead within a node", FIT_DELAY, 0.4e-6,
                                       50e-9, 1e-4, 2.5, USES_NODE, SOCKET},
    [FIT_CROSS_SOCKET_LATENCY] = {"cross-socket latency", FIT_DELAY, 0.4e-6, 30e-9, 1e-4, 2.5,
                                  USES_NODE, SOCKETS},
    [FIT_CROSS_SOCKET_RATE] = {"cross-socket rate", FIT_RATE, 7e9, 0.3e9, 100e9, 2, USES_NODE,
                               SOCKETS},
    [FIT_CROSS_SOCKET_BANDWIDTH] = {"cross-socket bandwidth", FIT_RATE, 50e9, 5e9, 1e12, 2,
                                    USES_NODE, SOCKETS},
    [FIT_MEMORY_BANDWIDTH] = {"memory bandwidth", FIT_RATE, 100e9, 2e9, 3e12, 2, USES_NODE, MEMORY},
    [FIT_COPY_RATE] = {"copy rate", FIT_RATE, 10e9, 0.5e9, 100e9, 2, 0, LOCAL},
    [FIT_REDUCE_RATE] = {"reduce rate", FIT_RATE, 5e9, 0.2e9, 100e9, 2, USES_REDUCTION, LOCAL},
    [FIT_CACHE_SIZE] = {"cache size", FIT_SIZE, 32 << 20, 256 << 10, 1 << 30, 3, 0, LOCAL},
    [FIT_CACHE_SPEEDUP] = {"cache speed-up", FIT_RATIO, 2, 1, 8, 1.5, 0, LOCAL},
    [FIT_FRESH_RATE] = {"fresh memory", FIT_RATE, 4e9, 0.5e9, 100e9, 2, USES_HUGE_BUFFER,
                        COLLECTIVES},
};

char *fit_quantity_format(FitQuantity quantity, double value)
{
    double step = value > 0 ? pow(10, floor(log10(value)) - 2) : 1;
    double rounded = round(value / step) * step;
    switch (fit_quantities[quantity].unit) {
    case FIT_DELAY:
        return platform_format_time(rounded);
    case FIT_RATE:
        return platform_format_rate(rounded);
    case FIT_FREQUENCY:
        return g_strdup_printf("%gM/s", rounded / 1e6);
    case FIT_SIZE:
        return units_format_size((gint64)(value / 1024) * 1024);
    default:
        return g_strdup_printf("%g", rounded);
    }
}
