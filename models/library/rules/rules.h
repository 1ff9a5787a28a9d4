/* An Open MPI rules file as one version of the library reads it, with the mistakes that the library
 * keeps quiet about. */
#pragma once

#include "models/library/facts/library.h"

typedef enum {
    FINDING_DROPPED, /* the library ignores the whole file */
    FINDING_ABORTS,  /* some calls end the job */
    FINDING_MISREAD, /* it does not mean what it seems to say */
    FINDING_CAUTION, /* it may be meant, but has a catch */
    N_FINDING_KINDS
} RulesFindingKind;

extern const char *const finding_kind_names[N_FINDING_KINDS];

typedef struct {
    RulesFindingKind kind;
    int line; /* 0 if the message gives the place */
    char *message;
} RulesFinding;

typedef struct {
    const Library *library;
    GPtrArray *blocks; /* of RulesBlock; empty if the file is dropped */
    GArray *findings;  /* of RulesFinding */
    int ppn;           /* ranks a node, which 6.0's blocks can ask about; 1 unless set */
} Rules;

/* Never fails: a file that is no rules file is one that the library drops. */
Rules *rules_parse(const Library *library, const char *text, gsize length);
void rules_free(Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)

/* The library under these rules, which must outlive the job. */
LibraryJob rules_job(const Rules *rules);
