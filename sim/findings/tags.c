#include "sim/findings/tags.h"

void tags_judge(Findings *findings, const Case *trial, int rank, const char *site, int tag)
{
    int limit = trial->tag_limit > 0 ? trial->tag_limit : CASE_TAG_LIMIT;
    if (tag > limit)
        FINDINGS_ADD(findings, FAULT_BAD_ARGUMENT,
                     "rank %d at %s uses the tag %d; some libraries refuse any above %d, and "
                     "--tag-limit sets another bound",
                     rank, site, tag, limit);
    else if (trial->tag_limit == 0)
        FINDINGS_ADD(findings, WARNING_LARGE_TAG,
                     "rank %d at %s uses the tag %d; MPI promises only those up to %d", rank, site,
                     tag, TAG_PORTABLE);
}
