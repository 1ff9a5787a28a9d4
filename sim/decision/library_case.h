/* Asking a real library about a case. */
#pragma once

#include "models/library/facts/library.h"
#include "sim/case/case.h"

/* library_resolve() for `call`, whose algorithm is ignored. Interned and in its shortest form. */
const char *library_case_resolve(const LibraryJob *job, const Case *call, const char *asked);
