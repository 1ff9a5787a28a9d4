#include "sim/engines/smpi/sparse_copies.h"

#include <string.h>

#include "sim/engines/common/sparse.h"

enum { LEAST_SPARSE_BYTES = 128 };

static gboolean enabled;

void sparse_copies_enable(void)
{
    enabled = TRUE;
}

/* Under another name in C, or the compiler would turn its memmove() into a call to itself. */
void *sparse_memcpy(void *to, const void *from, size_t size) __asm__("memcpy");

void *sparse_memcpy(void *to, const void *from, size_t size)
{
    if (!enabled || size < LEAST_SPARSE_BYTES)
        return memmove(to, from, size);
    enabled = FALSE; /* for the copies that sparse_move() makes itself */
    sparse_move(to, from, size);
    enabled = TRUE;
    return to;
}
