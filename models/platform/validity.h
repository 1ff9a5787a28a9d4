/* How far a calibrated platform was held against measurements, and how well it did. */
#pragma once

#include <glib.h>

typedef enum { EXTENT_RANKS, EXTENT_PPN, EXTENT_SIZES, N_EXTENTS } Extent;

/* The property of each Extent, then that of the error. Ends with NULL. */
extern const char *const validity_keys[N_EXTENTS + 2];
#define VALIDATED_ERROR_KEY "collsim/validated-error"

/* A plain value. All zero for a platform that says nothing. */
typedef struct {
    gboolean has_error, has_range[N_EXTENTS];
    double error_percent; /* the median of the larger time over the smaller, less one */
    gint64 least[N_EXTENTS], most[N_EXTENTS];
} Validity;

/* Widens the ranges to hold a measurement. */
void validity_include(Validity *validity, const gint64 point[N_EXTENTS]);

/* `index` is into validity_keys. The text is NULL where there is nothing to say. */
gboolean validity_parse(Validity *validity, int index, const char *text, GError **error);
char *validity_format(const Validity *validity, int index);

/* "beyond the validated ranks 2..64", interned; NULL if the point is within all ranges. */
const char *validity_caveat(const Validity *validity, const gint64 point[N_EXTENTS]);
