/* One operand of an operation: where it lies, whether it may be touched, and who else holds it. */
#pragma once

#include "sim/engines/symbolic/memory.h"

typedef struct {
    const char *verb; /* "sends", "copies to" */
    const void *site;
    const void *address;
    MPI_Datatype type;
    gint64 skipped, bytes; /* it covers the buffer's stream from `skipped` up to `bytes` */
    /* Set by access_locate(): offsets in the block of the address and of the data's two ends. */
    Block *block;
    gint64 origin, start, end;
    bool is_scattered; /* over several blocks, as with MPI_BOTTOM; `block` is then one of them */
} Access;

/* A pending request's hold on its buffer. It lies right behind that Request, which saves a pointer
 * in each of tens of millions. */
struct Claim {
    Claim *next, **link; /* `link` is NULL while it holds nothing */
    gint64 start, end;
    /* A receive may be posted wider than its message, so a touch within it is a race only if the
     * message turns out to reach that far. These describe the lowest touch. A watched send has a
     * digest of its data in `touched`. */
    gint64 touched;
    const char *touch_verb;
    const void *touch_site;
};

static inline const Request *claimant(const Claim *claim)
{
    return (const Request *)claim - 1;
}

/* Whether all of a non-empty access lies within the blocks of the running rank. */
gboolean access_locate(Access *access);

/* Places an access that starts `origin` bytes into `block`. */
void access_place(Access *access, Block *block, gint64 origin);

/* The bytes `start` to `end` of the stream of a located access, located too. */
Access access_part(const Access *access, gint64 start, gint64 end);

/* Ends the run with a fault unless it can be located. */
void access_require(Access *access);

/* "elements 3 to 4 of its receive buffer", also if it was not located. */
const char *access_describe(const Access *access);

/* Check a located access against pending requests and the rule that inputs stay as they are.
 * `request` is the one that makes the access, or NULL. */
void access_read(const Access *access, const Request *request);
void access_write(const Access *access, const Request *request);

/* Remembers what the pending sends from an access hold, and faults if that changes before their
 * wait. */
void access_watch_sends(const Access *access);

/* Faults if two located accesses share some bytes without being the same. */
void access_check_overlap(const Access *source, const Access *target, const char *operation);

/* Takes and gives up the hold of a request on a located access. */
void access_claim(Claim *claim, const Access *access);
void access_unclaim(Claim *claim);

/* Faults if the receive of `claim` was touched within the first `bytes` of its data. */
void access_check_touched(const Claim *claim, gint64 bytes);
