/* Numbers as users type and read them: sizes, lists, times, rates and shares. */
#pragma once

#include <glib.h>

#define UNITS_MAX_LIST_LENGTH 1000000

/* A whole number with an optional K, M or G (powers of 1024) and B or iB, in either case. */
gboolean units_parse_size(const char *text, gint64 *value, GError **error);

/* "8", "1000", "64K", "3M": reads back exactly through units_parse_size(). */
char *units_format_size(gint64 value);

typedef enum {
    LIST_EVERY,    /* A..B is every integer */
    LIST_DOUBLING, /* A..B is A, 2A, 4A and so on, up to B */
    LIST_ENDS      /* A..B is A and B, for callers that choose their own points between */
} ListSteps;

/* Comma-separated sizes and ranges (A..B, A-B or A:B), as a GArray of gint64 in the order given,
 * without repeats. */
GArray *units_parse_list(const char *text, ListSteps steps, gint64 min, gint64 max, GError **error);

/* Says which ranges of `text` have an end that doubling left out of its `values`; NULL if none. */
char *units_unreached_ends(const char *text, const GArray *values);

/* "1.5us": a number and one of s, ms, us, ns, ps. Zero needs no unit. */
gboolean units_parse_time(const char *text, double *seconds, GError **error);

/* "100Gbps", "12.5GBps", "12.5GB/s", "1GiBps": as in SimGrid, b is a bit, B is a byte, and k, M, G
 * and T are powers of 1000 unless an i follows. */
gboolean units_parse_rate(const char *text, double *bytes_per_second, GError **error);

/* "2", "1.5", "2:1" or "3:2": at least 1. */
gboolean units_parse_ratio(const char *text, double *ratio, GError **error);

/* "5" or "5%", from 0 to `max`, as a share of 1. */
gboolean units_parse_percent(const char *text, int max, double *share, GError **error);

/* Rounded to picoseconds, so that a time given in microseconds comes back as it was. */
double units_microseconds(double seconds);
