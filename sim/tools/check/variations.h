/* The dimensions that only part of a sweep varies, so that the rest stays as plain as most calls
 * are: the circumstances, and operations beside the sum. */
#pragma once

#include "sim/tools/check/plan.h"

/* Gives the trial the plainest circumstances that the plan allows, or with `varies` the `index`-th
 * sample at `point`. */
void variations_apply(const Plan *plan, gboolean varies, guint64 point, guint index, Case *trial);

/* The value of a dimension in the `index`-th trial at a point. Every `size` trials go through all
 * values, from a start and with a stride that differ between dimensions and points. */
guint variations_value_at(guint64 point, guint dimension, guint size, guint index);
