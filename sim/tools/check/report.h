/* Verdicts as rows of results, and those rows as text and as JUnit XML. */
#pragma once

#include "sim/tools/check/judges.h"
#include "sim/tools/check/verdict.h"

typedef struct {
    const Plan *plan;
    const Judges *judges;
    const char *needs_real_data; /* why the symbolic engine could not even load the code */
    gboolean strict;
    GStrv shared_words; /* of the command line, which every command that reproduces a fault needs */
} ReportContext;

JsonObject *report_row(const Verdict *verdict, const ReportContext *context);

/* Gives a row another status. */
void report_set_status(JsonObject *row, const Verdict *verdict, VerdictStatus status,
                       const ReportContext *context);

/* The trial's dimensions, and in "reproduce" the command that runs it alone. */
JsonObject *report_trial(const Subject *subject, const Case *trial, const ReportContext *context);

/* The text of the line that a fault or warning names, or NULL. */
char *report_source_line(JsonObject *entry);

/* The faults and warnings of a row and what else it must say, a paragraph each. May be empty. */
char *report_details(JsonObject *row);

char *report_junit(JsonArray *rows);
