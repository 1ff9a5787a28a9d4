/* What the machine that runs collsim can spare. */
#pragma once

#include <glib.h>

/* Bytes that all workers together may use: free memory, within the control group's limit. */
gint64 resources_memory(void);

/* Bytes that one process may use, under `ulimit -v` too. */
gint64 resources_process_memory(void);
