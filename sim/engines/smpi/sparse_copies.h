/* SMPI buffers, packs and delivers messages with memcpy(), and C cannot give it another way. So
 * this program has a memcpy() of its own, which SimGrid calls in place of the C library's. */
#pragma once

#include <glib.h>

/* From now on memcpy() is sparse_move(), so that a message takes no memory for its payload. */
void sparse_copies_enable(void);

/* Offers each copy to `take` instead, until called with NULL. A copy that it takes is not made. */
typedef gboolean (*CopyTaker)(void *to, const void *from, size_t bytes, gpointer data);
void sparse_copies_divert(CopyTaker take, gpointer data);
