/* A finding as a C program that needs only MPI. */
#pragma once

#include "sim/native/check/search.h"

/* `heading` and the command that runs it with `environment` stand in its first comment. */
char *program_for(const LiveCall *call, const char *heading, char *const *environment);
