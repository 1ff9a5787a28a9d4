/* The fields of a status that MPI leaves unset. They get STATUS_UNSET, which does harm wherever the
 * code relies on them, unless it has set MPI_ERROR itself. */
#pragma once

#include "sim/engines/runtime/runtime.h"

/* Returns whether this run watches statuses. */
gboolean statuses_begin(void);

/* The running rank is about to call the function, whose frames will lie below `frame`. */
void statuses_enter(const void *frame);

/* Observer.before_statuses */
void statuses_prepare(MPI_Status *statuses, int count);

/* What the code does to its memory. A load must be of memory that exists. */
void statuses_note_store(const void *address, size_t bytes);
void statuses_note_load(const void *address, size_t bytes, const void *site);
void statuses_leave_frame(const void *frame);

/* Reports a read of such a field: as a fault if the run has gone wrong, else as a warning. */
void statuses_conclude(void);
