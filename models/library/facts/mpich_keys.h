/* How MPICH's selection trees spell things. */
#pragma once

#include "models/library/facts/algorithm.h"

/* The two branches that keep an algorithm from the calls that meet a condition, in the order in
 * which they must be tried. NULLs where no tree can test it. */
typedef struct {
    const char *first, *second;
    gboolean first_runs;
} MpichGuard;

extern const MpichGuard mpich_guards[N_LIBRARY_CONDITIONS];

/* "algorithm=MPIR_Bcast_intra_binomial" */
char *mpich_leaf_key(const char *collective, const char *name);

/* "composition=MPIDI_Bcast_intra_composition_alpha". LIBRARY_FLAT names the one that passes the
 * call to the main tree. */
char *mpich_composition_key(const Library *library, const char *collective, const char *name);
