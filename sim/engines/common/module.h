/* The shared object that --load built, with globals of its own for each rank.
 *
 * Where ranks take turns, the running rank's globals are swapped into place. Otherwise, and where
 * the globals are large, each rank has a copy of the whole module. */
#pragma once

#include <glib.h>

/* Makes it ready for a case. `take_turns`: the engine calls module_swap_in(), and touches a rank's
 * memory only while that rank runs. A process has one module for life. */
gboolean module_prepare(const char *path, int ranks, gboolean take_turns, GError **error);

/* NULL if it exports no such name. */
const void *module_symbol(const char *name);

/* Every rank starts over with the globals as the source gives them. */
void module_begin_run(int ranks);

extern gboolean module_swaps;
/* Before `rank` gets a turn, if `module_swaps`. */
void module_swap_in(int rank);

/* The place of an exported `symbol` for the running `rank`. The first call in a run also runs the
 * rank's static initialisers. */
const void *module_enter(int rank, const void *symbol);

/* Where the globals of a rank that has entered are now. */
const void *module_globals(int rank, size_t *size);

gboolean module_has_globals(void);
gboolean module_has_thread_locals(void);
/* TRUE also if they are too large to compare. */
gboolean module_changed_globals(int rank);

/* If `site` is in a template of the C++ library, the user's call that led there. */
const void *module_user_site(int rank, const void *site);

/* For the module: ends the case as a crash of the running rank. Each engine defines it. */
G_NORETURN void collsim_crash(const char *what);
