/* A shortcut for runs in which every message leaves at once. It changes no time.
 *
 * To let only small messages leave early, SMPI keeps two queues for each rank, and locks and
 * searches both at every call. That doubles the work. One queue from which all leave early does
 * without it, so a run that may get by with that is tried so first. */
#pragma once

#include <glib.h>

/* In the worker, before the first try. */
void one_queue_reset(void);

/* In the worker, after it: the simulation has ended without a reply, and must be run again. */
gboolean one_queue_was_abandoned(void);

/* Before a simulation of a built-in. Does nothing in the second try. */
void one_queue_try(gint64 largest_buffer);

/* By each rank, before its first message. */
void one_queue_open(void);

/* Abandons the try unless the message leaves early anyway. */
void one_queue_check_send(gint64 bytes, gboolean is_synchronous);

/* Abandons it, as the order of events at one instant, which may differ, is about to matter. */
void one_queue_check_choice(void);
