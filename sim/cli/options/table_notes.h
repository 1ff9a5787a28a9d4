/* What `tune` has to say of a table that it has just made. */
#pragma once

#include "models/table/table.h"

/* What it was tuned for, what it gains, how it was checked, and what was not confirmed. */
void table_notes_print(const Table *table);

/* Those of them that say how far to trust it. */
void table_notes_print_caveats(const Table *table);
