/* The one error domain. Its codes are collsim's exit codes. */
#pragma once

#include <glib.h>

#define COLLSIM_ERROR (collsim_error_quark())

typedef enum {
    COLLSIM_ERROR_FOUND = 1, /* a fault or a regression */
    COLLSIM_ERROR_INPUT = 2,
    COLLSIM_ERROR_SIMULATION = 3
} CollsimError;

GQuark collsim_error_quark(void);

/* Set `error` and return FALSE. */
gboolean fail_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean fail_simulation(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
