/* For barriers: from whom a rank has heard, directly or not. Exact, as runs of ranks. */
#pragma once

#include <glib.h>

typedef struct Heard Heard;

/* Each rank starts having heard from itself. */
void heard_begin(int ranks);

/* What `rank` knows now, to travel with a message. */
Heard *heard_copy(int rank);

/* Adds `news` to what `rank` knows, and frees it. */
void heard_learn(int rank, Heard *news);

/* The lowest rank that `rank` has not heard from, or -1; and how many such ranks there are. */
int heard_first_missing(int rank, int *missing);
