/* A tuning file as one version of a library reads it, with the mistakes that the library keeps
 * quiet about. */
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
    GArray *findings;  /* of RulesFinding */
    gboolean is_upper; /* it is for han or MPICH's device layer */
    gboolean dropped;
    GPtrArray *blocks;   /* Open MPI's, of RulesBlock */
    JsonObject *tree;    /* MPICH's */
    GPtrArray *sections; /* UCC's */
} Rules;

/* Never fails: a file that is no tuning file is one that the library drops. Its contents tell which
 * layer it is for. */
Rules *rules_parse(const Library *library, const char *text, gsize length);
void rules_free(Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)

/* Either may be NULL, which leaves that layer to its defaults. */
typedef struct {
    Rules *flat, *upper;
} RulesFiles;

/* The library under these files, which must outlive the job. */
LibraryJob rules_files_job(const Library *library, const RulesFiles *files);
