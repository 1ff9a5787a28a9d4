/* The restrictions that a failing function seems to have, and has not declared. */
#pragma once

#include "sim/tools/check/verdict.h"

/* The words for those without which no case passed, as a declaration lists them; or NULL. */
char *restrictions_infer(const Verdict *verdict);
