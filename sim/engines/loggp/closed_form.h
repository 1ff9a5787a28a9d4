/* A model as the catalogue's closed-form costs see it. */
#pragma once

#include "algorithms/catalog.h"
#include "models/loggp/loggp.h"

/* Messages between nodes; times in microseconds. It refers to `model`, which must outlive it. */
CollMachine loggp_closed_form_machine(const LoggpModel *model);
