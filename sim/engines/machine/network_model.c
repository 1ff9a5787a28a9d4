#include "sim/engines/machine/network_model.h"

#include "models/platform/platform.h"
#include "sim/engines/machine/factors.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/settings.h"

gboolean network_model_is_known(void)
{
    return g_strv_contains((const char *[]){"SMPI", "IB", "CM02", "LV08", NULL},
                           machine_setting("network/model"));
}

static double factor(const FactorKeys *keys, double of_lv08, gint64 bytes)
{
    const char *model = machine_setting("network/model");
    if (settings_model_has_factors_by_size(model))
        return factors_factor(machine_setting(keys->by_size), bytes + SMPI_ENVELOPE_BYTES);
    const char *given = machine_setting(keys->constant);
    return given ? g_ascii_strtod(given, NULL) : g_str_equal(model, "LV08") ? of_lv08 : 1;
}

double network_model_latency_factor(gint64 bytes)
{
    return factor(&factor_keys[FACTOR_OF_LATENCY], 13.01, bytes);
}

double network_model_bandwidth_factor(gint64 bytes)
{
    return factor(&factor_keys[FACTOR_OF_BANDWIDTH], 0.97, bytes);
}

double network_model_largest_bandwidth_factor(void)
{
    return settings_model_has_factors_by_size(machine_setting("network/model"))
               ? factors_largest(machine_setting(factor_keys[FACTOR_OF_BANDWIDTH].by_size))
               : network_model_bandwidth_factor(0);
}
