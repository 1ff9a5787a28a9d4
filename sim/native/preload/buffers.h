/* What one rank can tell about the buffers of a call. */
#pragma once

#include "sim/native/preload/call.h"

/* Whether a GPU's driver or runtime is loaded. An MPI that takes device memory loads it at its
 * start. */
bool preload_has_device_driver(void);

/* Whether a buffer is not in ordinary memory. May err towards yes. */
bool preload_uses_device(const PreloadCall *call);

/* The largest block that this rank sends or receives. */
int64_t preload_largest_block_bytes(const PreloadCall *call);
