/* The jobs of the SMPI worker; each is a JobHandler. */
#pragma once

#include "sim/case/setup.h"

gboolean smpi_check_job(const Setup *setup, gconstpointer request, gpointer reply, GError **error);
gboolean smpi_time_job(const Setup *setup, gconstpointer request, gpointer reply, GError **error);
gboolean smpi_fit_job(const Setup *setup, gconstpointer request, gpointer reply, GError **error);
