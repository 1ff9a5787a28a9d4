/* The SimGrid settings of a run: options beat the platform file, which beats collsim's defaults. */
#pragma once

#include "sim/case/setup.h"
#include "sim/engines/machine/platform_file.h"
#include "sim/worker/protocol.h"

#define EAGER_LIMIT_KEY "smpi/send-is-detached-thresh"
#define EARLY_DEPARTURE_KEY "smpi/async-small-thresh"

/* SimGrid 3.32 reads a factor from one key or the other, by the network model. Later versions
 * merge the two. Settings keep them apart, so that a platform means the same on every version. */
typedef struct {
    const char *by_size, *constant;
} FactorKeys;
enum { FACTOR_OF_LATENCY, FACTOR_OF_BANDWIDTH, N_FACTORS };
extern const FactorKeys factor_keys[N_FACTORS];

gboolean settings_model_has_factors_by_size(const char *model);

/* Every setting that shapes the result, key to string, with the two rates. Adds notes to `reply`.
 */
JsonObject *settings_resolve(const Setup *setup, const PlatformFile *file, SetupReply *reply,
                             GError **error);

/* The arguments for simgrid_init() that apply them. */
GStrv settings_to_arguments(JsonObject *settings);

/* Sets the error from the `log` of a simgrid_init() that aborted, and returns FALSE. */
gboolean settings_explain_refusal(const char *log, GError **error);

/* If the error's message opens with a key, puts the place where that was given before it. */
void settings_locate(const Setup *setup, const PlatformFile *file, GError **error);
