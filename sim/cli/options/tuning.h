/* What `tune` was asked, and the engines and subjects that follow from it. */
#pragma once

#include "sim/cli/options/closed_forms.h"
#include "sim/cli/options/load_options.h"
#include "sim/cli/options/tune_subjects.h"

enum { MAX_UNCERTAINTY_PERCENT = 90 };

typedef struct {
    char *output, *library, *algorithms, *budget, *tolerance, *uncertainty, *max_segments;
    char *profile, *preload;
    gboolean full, summary;
    GArray *cells; /* of the profile */
    GStrv measured;
    MachineOptions machine;
    LoadOptions load;
    TuneScope scope;
    TuneOptions options;
    ClosedForms closed_forms;
} Tuning;

/* Moves the files of measurements from among the arguments, or from --platform, to `measured`. */
void tuning_gather_measured(Tuning *tuning, GStrv arguments);

/* The TuneSubjects. Starts the engines, and describes the machine in the table's source. */
GArray *tuning_plan(Tuning *tuning, Table *table, GError **error);

/* Describes the machine once more, for a second table. */
void tuning_record_machine(const Tuning *tuning, JsonObject *source);
