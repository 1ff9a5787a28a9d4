/* What a table's export makes its own library run. The file may see less than the table, such as no
 * ranks per node, and then gives some rules up. */
#pragma once

#include "models/table/table.h"

typedef struct ExportedRules ExportedRules;

/* NULL if the table was tuned for no library. */
ExportedRules *exported_rules_new(const Table *table);
void exported_rules_free(ExportedRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExportedRules, exported_rules_free)

/* As a rule would name it, perhaps TABLE_LIBRARY_DEFAULT. The text is borrowed. */
const char *exported_rules_find(const ExportedRules *rules, const char *collective, int ranks,
                                int ppn, gint64 bytes);
