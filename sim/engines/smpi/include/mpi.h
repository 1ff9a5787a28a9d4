/* SMPI's mpi.h for loaded code. In SimGrid 4.0 that header replaces assert() with one that does
 * nothing in a simulation. */
#pragma once
#pragma GCC system_header

#pragma push_macro("assert")
#include_next <mpi.h>
#pragma pop_macro("assert")

/* Some files rely on mpi.h to bring it. */
#ifndef assert
#include <assert.h>
#endif
