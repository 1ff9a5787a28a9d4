/* Holds each access of a rank against the bounds of its memory and against its pending requests. */
#pragma once

#include "sim/engines/smpi/check_buffers.h"
#include "sim/engines/smpi/pmpi/inspector.h"

/* Sets the inspector, and the watcher of loaded code. */
void check_access_start(const Case *trial);

/* In a rank, around each call of the algorithm. `stack_top` is an address above its frames. */
void check_access_enter(const void *stack_top, ReadOnly input);
void check_access_leave(void);

/* Whether the running rank has dealt with another in its latest call. */
gboolean check_access_has_communicated(void);

/* A mark for where an active send or receive was posted, or NULL. */
const char *check_access_origin(const Operation *operation);
