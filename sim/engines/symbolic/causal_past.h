/* For barriers: the ranks that a rank has heard from, directly or not. Exact, as runs of ranks. */
#pragma once

#include <glib.h>

typedef struct CausalPast CausalPast;

/* Each rank starts having heard from itself. */
void causal_past_begin(int ranks);

/* What `rank` knows now, to travel with a message. */
CausalPast *causal_past_copy(int rank);

/* Adds `news` to what `rank` knows, and frees it. */
void causal_past_learn(int rank, CausalPast *news);

/* The lowest rank that `rank` has not heard from, or -1; and how many such ranks there are. */
int causal_past_first_missing(int rank, int *missing);
