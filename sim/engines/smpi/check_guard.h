/* Says where a checked algorithm crashed or hung, before its process ends. */
#pragma once

#include <glib.h>

/* Before the fork: returns the text that the child will fill in, empty for now. */
const char *check_guard_prepare(void);

typedef enum { ENDED_CRASHING, ENDED_GIVING_UP, ENDED_ENDLESS, ENDED_UNSUPPORTED } GuardEnding;

/* After the child has filled in the text. */
GuardEnding check_guard_ending(void);

/* In the child, once SimGrid has set its own handlers. The run may take `cpu_seconds`. */
void check_guard_start(int cpu_seconds);
