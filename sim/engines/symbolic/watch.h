/* Lets the symbolic engine hear what loaded code does by itself. */
#pragma once

void watch_start(void);

/* In a rank, before the algorithm: an address above its frames, which is the same for all. */
void watch_set_stack_top(const void *top);
