#include "sim/engines/smpi/sparse_copies.h"

#include <string.h>

#include "sim/engines/common/sparse.h"

enum { LEAST_SPARSE_BYTES = 128 };

static gboolean enabled;
static CopyTaker taker;
static gpointer taker_data;

void sparse_copies_divert(CopyTaker take, gpointer data)
{
    taker = take;
    taker_data = data;
}

static gboolean is_taken(void *to, const void *from, size_t size)
{
    CopyTaker take = taker;
    taker = NULL; /* for the copies that it makes itself */
    gboolean taken = take(to, from, size, taker_data);
    taker = take;
    return taken;
}

void sparse_copies_enable(void)
{
    enabled = TRUE;
}

/* Under another name in C, or the compiler would turn its memmove() into a call to itself. */
void *sparse_memcpy(void *to, const void *from, size_t size) __asm__("memcpy");

void *sparse_memcpy(void *to, const void *from, size_t size)
{
    if (G_UNLIKELY(taker) && is_taken(to, from, size))
        return to;
    if (!enabled || size < LEAST_SPARSE_BYTES)
        return memmove(to, from, size);
    enabled = FALSE; /* for the copies that sparse_move() makes itself */
    sparse_move(to, from, size);
    enabled = TRUE;
    return to;
}
