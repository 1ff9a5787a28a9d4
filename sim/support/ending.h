/* Putting into words how a process ended. */
#pragma once

#include <glib.h>

/* A file in memory to take a child's standard error. */
int ending_open_log(void);

/* Empties the log into our standard error. */
void ending_forward_log(int log);

/* The last few lines of the log that say something, as one line. Empties the log. */
char *ending_last_words(int log);

/* "was killed by signal 6 (Aborted): " and the last words; or exhaustion_describe(). */
char *ending_describe(int wait_status, int log);
