/* The little that collsim needs of S4U, SimGrid's C++ interface, which its C interface lacks. */
#pragma once

#include <glib.h>
#include <simgrid/forward.h>

G_BEGIN_DECLS

/* simgrid_run(), but at a deadlock it returns without killing the actors, on which SimGrid 4.0 can
 * crash. The process must then end without another simulation. */
void s4u_run(void);

/* A host of one core outside the platform. It has no route to any other. */
sg_host_t s4u_add_host(const char *name, double speed);

/* sg_mailbox_put_async() at no more than `rate`, unless that is negative. On arrival SimGrid's
 * kernel, which may not block, calls `arrived` with `data`. */
sg_comm_t s4u_put_async(sg_mailbox_t mailbox, gint64 bytes, double rate, void (*arrived)(void *),
                        void *data);

/* Its other half. SimGrid calls back only the half that came last, so both name the function. */
sg_comm_t s4u_get_async(sg_mailbox_t mailbox, void (*arrived)(void *));

/* From now on, adds one to `count` for each transfer that ends, whoever started it. */
void s4u_count_transfers(gint64 *count);

typedef enum { OVERHEAD_SEND, OVERHEAD_ISEND, OVERHEAD_RECEIVE, N_OVERHEADS } OverheadKind;

/* SMPI then asks `seconds` for each overhead, in place of reading its settings. */
void s4u_set_overheads(double (*seconds)(OverheadKind kind, sg_host_t host, gint64 bytes));

G_END_DECLS
