/* SMPI's piecewise settings: "SIZE:VALUE[:PER_BYTE];...". A piece holds above its SIZE. */
#pragma once

#include <glib.h>

/* `text` with every per-byte term written out, as SimGrid would read a missing one from beyond an
 * array. Fails, naming `key`, where SimGrid would abort in the middle of a run. */
char *factors_complete(const char *key, const char *text, gboolean is_overhead, GError **error);

/* The seconds that a completed overhead setting charges for a message. */
double factors_overhead(const char *text, gint64 bytes);

/* The multiplier that a latency or bandwidth setting gives a message. */
double factors_factor(const char *text, gint64 bytes);

/* The largest of those, and at least 1. */
double factors_largest(const char *text);
