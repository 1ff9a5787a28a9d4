/* Reads JSON where it lies, with libc alone. A value is the address of its first character, in a
 * text that json_scan_document() accepted. NULL stands for a value that is absent or null. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The one value that `text` holds. Else NULL, and `fault` is where it stops being JSON. */
const char *json_scan_document(const char *text, const char **fault);

/* NULL too if `object` is no object. */
const char *json_scan_member(const char *object, const char *key);

/* The elements of an array; NULL at the end, and for anything else than an array. */
const char *json_scan_first(const char *array);
const char *json_scan_next(const char *element);

/* False for another kind of value, and for a string that is too long or not ASCII. */
bool json_scan_string(const char *value, char *text, size_t size);
bool json_scan_is(const char *value, const char *text);

/* False unless it is a whole number from 0 to INT64_MAX. */
bool json_scan_whole(const char *value, int64_t *number);
