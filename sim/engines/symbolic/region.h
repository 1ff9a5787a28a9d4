/* The engine's own memory for one run. A run can end anywhere, so all of it goes at once. */
#pragma once

#include <glib.h>

void *region_take(gsize bytes);
void *region_take_zeroed(gsize bytes);

/* Makes a block available again before the run ends. `bytes` is what was asked for. */
void region_give(void *block, gsize bytes);

const char *region_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Moves a string from the heap into the region. */
const char *region_keep(char *text);

void region_reset(void);
