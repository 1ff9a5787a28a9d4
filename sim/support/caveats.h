/* What a result leaves out is one interned text, with a semicolon between its parts. */
#pragma once

/* Either may be NULL, and the result is NULL if both are. */
const char *caveats_join(const char *first, const char *second);
