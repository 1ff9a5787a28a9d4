/* Ctrl-C and termination: end the workers, say so, and exit with 128 plus the signal. */
#pragma once

#include <glib.h>

enum { INTERRUPT_MAX_WORKERS = 4096 };

void interrupt_install(void);

/* From now on a signal is only noted, for a command that has something to print first. */
void interrupt_defer(void);
gboolean interrupt_is_pending(void);

/* Does what a noted signal would have done, if there is one. */
void interrupt_resume(void);

/* A child that leads its own process group. */
void interrupt_watch(GPid child);
void interrupt_forget(GPid child);
