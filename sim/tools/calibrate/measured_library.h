/* The library that a measured row names, held against --library. */
#pragma once

#include "models/calibration/measurements.h"
#include "models/library/facts/library.h"

/* The release in the row's column `library`; NULL if there is none that collsim knows. */
const Library *measured_library(const MeasuredCall *measured);

/* Fails if that column names another family than `given`, which may be NULL. Warns of another
 * version, and of a name that collsim does not know. */
gboolean measured_library_check(const MeasuredCall *measured, const Library *given, GError **error);

/* The same, and also for the LIBRARY of default:LIBRARY, as a table is for one library only. */
gboolean measured_library_check_for_table(const MeasuredCall *measured, const Library *given,
                                          GError **error);
