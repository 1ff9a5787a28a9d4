/* Which tags an algorithm may use. */
#pragma once

#include "sim/case/case.h"
#include "sim/findings/findings.h"

/* The least that MPI_TAG_UB may be. */
enum { TAG_PORTABLE = 32767 };

/* For a tag above that, which `rank` uses at the mark `site`. */
void tags_judge(Findings *findings, const Case *trial, int rank, const char *site, int tag);
