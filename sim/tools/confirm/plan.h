/* Picks as a plan for collsim-bench, and the job that measures it. */
#pragma once

#include "models/library/facts/library.h"
#include "sim/tools/confirm/picks.h"

/* The keys of a row, which end with NULL. */
extern const char *const confirm_plan_columns[];

/* An object for each Pick. With a `library`, its own algorithms are named where they can be forced.
 */
JsonArray *confirm_plan_rows(const GArray *picks, const Library *library);

/* The command that measures the plan at `path` into `results`. */
char *confirm_plan_command(const GArray *picks, const Library *library, const char *path,
                           const char *results);
