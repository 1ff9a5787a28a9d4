/* The keys of SimGrid's settings and of collsim's, and what to tell a user who has one wrong. */
#pragma once

#include <glib.h>

#define COPY_RATE_KEY "collsim/copy-rate"
#define REDUCE_RATE_KEY "collsim/reduce-rate"

gboolean setting_key_is_ours(const char *key);

/* Fails on a key under collsim/ that does not exist. */
gboolean setting_key_check_ours(const char *key, GError **error);

/* The key of collsim's that a foreign one was probably meant to be, or NULL. */
const char *setting_key_resembles_ours(const char *key);

/* Whether it is in one of the families that SimGrid reads from <config> alone. */
gboolean setting_key_is_simgrids(const char *key);

/* What to do about a key that is not among SimGrid's `known` ones. */
char *setting_key_remedy(const char *key, const char *const *known);
