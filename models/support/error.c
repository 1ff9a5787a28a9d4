#include "models/support/error.h"

G_DEFINE_QUARK(collsim_error, collsim_error)

static void set_error(GError **error, CollsimError code, const char *format, va_list arguments)
{
    g_propagate_error(error, g_error_new_valist(COLLSIM_ERROR, code, format, arguments));
}

gboolean fail_input(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, COLLSIM_ERROR_INPUT, format, arguments);
    va_end(arguments);
    return FALSE;
}

gboolean fail_simulation(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, COLLSIM_ERROR_SIMULATION, format, arguments);
    va_end(arguments);
    return FALSE;
}
