/* Verdicts as rows of results, and those rows as text and as JUnit XML. */
#pragma once

#include "sim/findings/site.h"
#include "sim/tools/check/verdict.h"

typedef struct {
    const Plan *plan;
    Engine engine;
    gboolean strict;
    GStrv shared_words; /* of the command line, which every command that reproduces a fault needs */
    SitePrograms programs;
} ReportContext;

JsonObject *report_row(const Verdict *verdict, const ReportContext *context);

/* The faults and warnings of a row, a paragraph each. Empty if there are none. */
char *report_details(JsonObject *row);

char *report_junit(JsonArray *rows);
