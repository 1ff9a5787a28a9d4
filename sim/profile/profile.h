/* An application's collective calls, as the preload library or another profiler counted them. */
#pragma once

#include "sim/case/case.h"

typedef struct {
    CollCollective collective;
    int ranks, nodes, ppn; /* each 0 if the file does not say */
    gint64 bytes;          /* as --size means it */
    gboolean noncommutative;
    double calls;
    double time_us; /* over all the calls; NAN if the file does not say */
    int line;
} ProfileRow;

typedef struct {
    GArray *rows;           /* of ProfileRow, each with some calls; never empty */
    GPtrArray *passed_over; /* the names of rows that are no collective of ours, each once */
    char *unread_time;      /* the heading of a column of times without a unit; or NULL */
} Profile;

/* `path` is for messages. */
Profile *profile_parse(const char *text, const char *path, GError **error);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)
