/* Forbidden bytes around the variables of checked code, in AddressSanitizer's scheme: a shadow byte
 * describes eight bytes of memory. The compiler marks those of each frame, and lists the globals.
 */
#pragma once

#include <glib.h>

#define RED_ZONES_SHADOW 0x200000000000
enum { RED_ZONES_GRAIN = 8 };

/* Reserves the shadow's addresses, once. Where that fails, as under `ulimit -v`, no byte is ever
 * forbidden, and code must be compiled not to mark its frames. */
gboolean red_zones_prepare(void);

/* NULL if there is no shadow. */
guint8 *red_zones_shadow(const void *address);

/* Forbids from `start` up to `end`, which is a multiple of the grain. */
void red_zones_forbid(const void *start, const void *end);

/* Both are multiples of the grain. */
void red_zones_allow(const void *start, const void *end);

/* The first forbidden byte, or NULL. */
const char *red_zones_find(const void *address, gsize bytes);

/* `name` must stay valid. */
void red_zones_add_global(const char *start, gsize bytes, gsize room, const char *name);
void red_zones_remove_global(const char *start, gsize room);

void red_zones_add_alloca(const char *start, gsize bytes);

/* "bytes 8 to 15 of its 8-byte local variable `sum`", for an access that red_zones_find() refuses.
 */
char *red_zones_describe(const void *address, gsize bytes);
