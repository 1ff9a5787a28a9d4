/* A job that is killed leaves its last row unfinished, and "64.50" cut to "6" is still a number. */
#pragma once

#include "models/calibration/measurements.h"

/* How the rows of one table of OSU or IMB have looked so far. All zeros before the first. */
typedef struct {
    int rows;
    int words, decimals,
        width; /* decimals are the last word's; each is -1 once rows differ in it */
} RowShape;

/* `result` is the place among the `words` of the time or the bandwidth. `ends_file` says that no
 * line end follows the row. */
gboolean row_is_cut(const RowShape *above, const char *line, GStrv words, int result,
                    gboolean ends_file);

void row_shape_add(RowShape *shape, const char *line, GStrv words);

/* If the last row of collsim's own CSV is unfinished, warns and empties the `lines` from it on. */
void cut_row_remove_from_csv(Measurements *measurements, char **lines, const char *path);

void cut_row_warn(Measurements *measurements, const char *path, int line);
