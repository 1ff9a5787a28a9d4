/* --rules: a library's tuning files, and the mistakes in them. */
#pragma once

#include "models/library/rules/rules.h"

typedef struct {
    GStrv paths;
    RulesFiles files;
    const Library *library;
    const char *worst_path; /* the file with the gravest finding */
    RulesFindingKind worst;
} RulesOption;

/* Notes each finding, or with `says_sound` that there is none, and makes `job` follow the files. */
gboolean rules_option_read(RulesOption *option, gboolean says_sound, LibraryJob *job,
                           GError **error);
void rules_option_clear(RulesOption *option);

/* Fails if a file has more than cautions. */
gboolean rules_option_judge(const RulesOption *option, GError **error);
