#include "sim/engines/symbolic/checker.h"

#include "sim/engines/symbolic/budget.h"
#include "sim/findings/site.h"

Checker checker;

const char *checker_here(void)
{
    void *frames[RUN_MAX_FRAMES];
    return region_keep(site_mark(frames, runtime_backtrace(runtime_rank(), frames)));
}

void checker_excuse(FindingKind kind)
{
    if (kind == FINDING_UNDECIDED && budget_is_beyond_real_data())
        budget_give_up();
    if (kind == FAULT_BAD_ARGUMENT && budget_met_int_limit())
        runtime_stop(RUN_BAD_ARGUMENT, "got MPI_UNDEFINED from MPI_Pack_size");
}

/* While the call is still in progress, its callers are known too. */
const char *checker_site(const void *address)
{
    void *frames[RUN_MAX_FRAMES];
    int length = runtime_rank() < 0 ? 0 : runtime_backtrace(runtime_rank(), frames);
    for (int i = 0; i < length; i++)
        if (frames[i] == address)
            return region_keep(site_mark(frames + i, length - i));
    return region_keep(site_mark((void *[]){(void *)address}, 1));
}
