/* The options of the commands that draw. */
#pragma once

#include "sim/tools/plot/drawing.h"

extern const char *const picture_formats[];

void drawing_options_add(DrawingOptions *options, GOptionContext *context);

/* The one of the NULL-terminated `formats` that `path` ends with, if it may be written. */
const char *drawing_output_format(const char *option, const char *path, const char *const *formats,
                                  GError **error);
