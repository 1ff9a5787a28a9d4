/* Asking a real library about a case. */
#pragma once

#include "models/library/facts/library.h"
#include "sim/case/setup.h"

/* library_find(), or else the one of library_names that was typed in another spelling. */
const Library *library_case_find(const char *typed, GError **error);

/* Whether it has a choice of algorithms for the collective. NULL, which is no library, has. */
gboolean library_case_has_choice(const Library *library, CollCollective collective);

/* `call` as a library sees it. `setup` may be NULL; its hostfile, if any, places the ranks. */
LibraryCall library_case_call(const Setup *setup, const Case *call);

/* library_resolve() for `call`, whose algorithm is ignored. Interned and in its shortest form. The
 * job's ppn counts only where the case's is 0. */
const char *library_case_resolve(const LibraryJob *job, const Case *call, const char *asked);

/* The same on a machine that may have a hostfile. */
const char *library_case_resolve_on(const Setup *setup, const LibraryJob *job, const Case *call,
                                    const char *asked);
