/* The jobs of the SMPI worker; each is a JobHandler. */
#pragma once

#include "sim/case/setup.h"

JsonObject *check_job(const Setup *setup, JsonObject *request, GError **error);
JsonObject *time_job(const Setup *setup, JsonObject *request, GError **error);
JsonObject *fit_job(const Setup *setup, JsonObject *request, GError **error);
