/* An algorithm as text, "chain:fanout=2:segment=8K", taken apart without the catalogue. */
#pragma once

#include <glib.h>

gboolean spec_same_name(const char *spec, const char *other);

/* The "key=value" parts after the name. */
GStrv spec_settings(const char *spec);

/* The value of `key`, or NULL. */
char *spec_value(const char *spec, const char *key);

/* Appends `inner` as the parameter `key` of a composite: ":key=chain:key.fanout=2". */
void spec_append_inner(GString *spec, const char *key, const char *inner);
