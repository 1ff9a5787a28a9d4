/* The MPI library that this program runs on, and its control variables. */
#pragma once

#include <mpi.h>

#include "sim/decision/forced.h"

/* Its name and release, such as "MPICH 4.0.2". These two need no MPI_Init(). */
const char *installed_title(void);

/* NULL unless collsim knows its algorithms. */
const Library *installed_library(void);

/* Before MPI_Init(), in a job that will force algorithms. */
void installed_prepare(void);

/* Whether the running library can be made to obey `forced`. The same on every rank. */
gboolean installed_can_force(const Forced *forced, GError **error);

/* Collective: replaces `comm` with one on which the algorithm runs, until installed_release(),
 * which takes what this returns. */
GArray *installed_force(const Forced *forced, MPI_Comm *comm);
void installed_release(GArray *earlier);
