/* For barriers: the ranks that a rank has heard from, directly or not. Exact, as runs of ranks. */
#pragma once

#include <glib.h>

typedef struct CausalPast CausalPast;

void causal_past_begin(int ranks);

/* `rank` enters the barrier with this number, from 0, and has so heard from itself. */
void causal_past_enter(int rank, int barrier);

/* What `rank` knows now, to travel with a message. */
CausalPast *causal_past_copy(int rank);

/* Adds `news` to what `rank` knows, and frees it. */
void causal_past_learn(int rank, CausalPast *news);

/* The lowest rank that `rank` has not heard enter that barrier, or -1; and how many there are. */
int causal_past_first_missing(int rank, int barrier, int *missing);
