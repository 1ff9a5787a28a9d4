/* Memory that is mostly zeros. Each operation has the effect of its plain counterpart, but writes
 * only the bytes that change, so a page that holds nothing else never takes memory. */
#pragma once

#include <glib.h>

/* Zeroed addresses, on which the operations also skip untouched pages unread. NULL if there is no
 * room. */
void *sparse_map(size_t size);
void sparse_unmap(void *start);

gboolean sparse_is_zero(const void *start, size_t size);
void sparse_clear(void *start, size_t size);
void sparse_move(void *to, const void *from, size_t size);

/* A copy of the bytes, as large as those that are not zero. Free it with g_free(). */
void *sparse_pack(const void *from, size_t size);

/* Writes the first `size` bytes of what was packed. */
void sparse_unpack(void *to, const void *packed, size_t size);

/* Gives back the pages of a mapping that were written with zeros. */
void sparse_trim(void *start, size_t size);
