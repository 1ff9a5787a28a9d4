/* What the user tells of a run, because its output does not. */
#pragma once

#include <glib.h>

/* 0 or NULL where nothing was told. The strings are interned. */
typedef struct {
    int ranks, ppn, nodes; /* of the whole job */
    int pairs, window, cores;
    const char *placement, *level, *collective, *algorithm;
} RunFacts;

/* `key` is a member's name, or "library" for that library's default. NULL `value` sets nothing. */
gboolean run_facts_set(RunFacts *facts, const char *key, const char *value, GError **error);

/* The path in "FILE" or "FILE:ranks=64,ppn=32". What follows it beats `facts`. */
char *run_facts_split(const char *argument, RunFacts *facts, GError **error);

/* For a job of `ranks`; 0 if it was not told. */
int run_facts_ppn(const RunFacts *facts, int ranks);
