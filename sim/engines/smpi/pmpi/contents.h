/* The bytes of a message that SMPI does not carry. Payload has none; bookkeeping must arrive. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"

/* FALSE for real data with gaps that is too large for SMPI to pack. */
gboolean contents_can_pass(const Operation *operation);

/* A copy of what is sent, or NULL for payload. */
void *contents_take(const Operation *send);

/* Writes `contents`, of `bytes` bytes, where the receive says, and frees them. */
void contents_deliver(void *contents, gint64 bytes, const Operation *receive);
