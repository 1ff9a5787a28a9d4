/* Running out of memory. It says nothing about an algorithm, so it is kept apart from crashes. */
#pragma once

#include <glib.h>

/* To ask for more is a fault of the caller's, such as a negative size. */
#define EXHAUSTION_MOST_BYTES ((size_t)1 << 59)

/* The bytes that this process may map. */
gint64 exhaustion_address_space(void);

/* Says so on standard error and ends the process. Safe in a signal handler. */
G_GNUC_NORETURN void exhaustion_exit(void);

/* Returns what an allocation of `size` returned, unless it failed for lack of memory. */
void *exhaustion_check(void *block, size_t size);

/* For the handler of a fatal signal: under a limit, what crashes straight after a failed allocation
 * has crashed of that. Clear `errno` before the guarded code starts. */
void exhaustion_check_crash(void);

/* Makes a failed allocation of GLib's end in exhaustion_exit(). */
void exhaustion_watch(void);

/* Whether the standard error of a dead process shows that it ran out. */
gboolean exhaustion_shows_in(const char *log);

/* "ran out of memory", the limit and a remedy; and whether a text is that one. */
char *exhaustion_describe(void);
gboolean exhaustion_is_described(const char *text);
