/* Reading and writing names and numbers, the same in every locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { COLL_MESSAGE_SIZE = 512 };

bool coll_same_name(const char *a, const char *b);

/* Cuts white space from both ends, in place. */
char *coll_trim(char *text);

/* Digits and, `with_unit`, K, M or G with an optional B or iB. Saturates at INT64_MAX. */
bool coll_read_number(const char *text, bool with_unit, int64_t *value);

/* Adds to the end of `text`, dropping what does not fit. */
void coll_append(char text[COLL_MESSAGE_SIZE], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* With the largest unit that divides it. */
void coll_append_bytes(char text[COLL_MESSAGE_SIZE], int64_t bytes);

/* The entry of the NULL-terminated `names` that `typed` most resembles; NULL if none is close. */
const char *coll_nearest_name(const char *typed, const char *const *names);
