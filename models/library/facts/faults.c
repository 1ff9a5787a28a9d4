#include "models/library/facts/faults.h"

#include "models/library/facts/spec.h"

#define OFFSET_DATA "a user's operation on a type whose data does not begin at its start"
#define GAPS "a type with gaps"

static const LibraryFault faults[] = {
    {LIBRARY_OPEN_MPI, 0, "allreduce", "ring", OFFSET_DATA, TRUE},
    {LIBRARY_OPEN_MPI, 0, "allreduce", "segmented_ring", OFFSET_DATA, TRUE},
    {LIBRARY_MPICH, 43, "reduce", "smp_via_first", "MPI_IN_PLACE at a root other than 0", FALSE},
    {LIBRARY_MPICH, 0, "reduce_scatter", "noncommutative", GAPS, FALSE},
    {LIBRARY_MPICH, 0, "reduce_scatter_block", "butterfly", GAPS, FALSE},
};

const LibraryFault *library_fault(const Library *library, const char *collective,
                                  const char *algorithm)
{
    for (const LibraryFault *fault = faults; fault < faults + G_N_ELEMENTS(faults); fault++)
        if (fault->family == library->family &&
            (!fault->until || library->version <= fault->until) &&
            g_str_equal(fault->collective, collective) &&
            spec_same_name(fault->algorithm, algorithm))
            return fault;
    return NULL;
}
