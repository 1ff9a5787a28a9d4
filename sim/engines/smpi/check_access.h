/* Holds each access of a rank against the bounds of its memory and against its pending requests. */
#pragma once

#include "sim/engines/smpi/pmpi/inspector.h"

/* Sets the inspector, and the watcher of loaded code. */
void check_access_start(void);

/* In a rank, around the algorithm: an address above its frames, and then NULL. */
void check_access_enter(const void *stack_top);

/* A mark for where an active send or receive was posted, or NULL. */
const char *check_access_origin(const Operation *operation);
