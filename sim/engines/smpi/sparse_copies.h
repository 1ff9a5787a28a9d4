/* SMPI buffers, packs and delivers messages with memcpy(), and C cannot give it another way. So
 * this program has a memcpy() of its own, which SimGrid calls in place of the C library's. */
#pragma once

/* From now on memcpy() is sparse_move(), so that a message takes no memory for its payload. */
void sparse_copies_enable(void);
