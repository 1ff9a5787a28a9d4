/* The findings that a maintainer knows of, so that a check fails only on new ones.
 *
 * An entry names an algorithm, a kind and the text of the line at fault, but no line number. It
 * also says where the fault did not occur, since a second fault of that kind would show there. */
#pragma once

#include "sim/tools/check/report.h"

/* Both return the entries. */
JsonArray *known_from_json(JsonNode *root, GError **error);
JsonArray *known_read(const char *path, GError **error);

gboolean known_write(const char *path, JsonArray *known, GError **error);

/* Replaces the entries for the row's algorithm with what it has now. */
void known_update(JsonArray *known, const Verdict *verdict, JsonObject *row,
                  const ReportContext *context);

/* Marks each finding of the row as known or not, lists the entries that no longer occur, and turns
 * a failure with nothing new into the status "known". */
void known_apply(JsonArray *known, const Verdict *verdict, JsonObject *row,
                 const ReportContext *context);
