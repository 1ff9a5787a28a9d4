/* A LogGP model for a platform, from micro-benchmarks on SMPI. */
#pragma once

#include "sim/sweep/pool.h"

/* The model's document for the platform, settings and hosts of `setup`, whatever its engine. Its
 * "fit" member has the "residuals" and "warnings". Unless `thorough`, it has few residuals and no
 * intra_node. */
JsonObject *fit_model(const Setup *setup, const PoolOptions *options, gboolean thorough,
                      GError **error);

/* The same for running `setup`, from the cache if `options` allow it. */
JsonObject *fit_model_remembered(const Setup *setup, const PoolOptions *options, GError **error);
