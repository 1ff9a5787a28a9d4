#include "sim/engines/smpi/pmpi/simgrid_speed.h"

#include <glib.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xbt/xbt_os_time.h>

enum {
    LEAST_ACTORS = 512,
    BYTES_PER_ACTOR = 64 << 10,
    MOST_BYTES = 1 << 30,
    BLOCK_BYTES = 64 << 10, /* below the size that malloc() would map by itself */
    DEFAULT_TOP_PAD = 128 << 10
};

/* Only addresses are reserved. Another allocator than glibc's leaves the break where it is. */
void simgrid_speed_prepare_heap(int actors)
{
    if (actors < LEAST_ACTORS)
        return;
    int bytes = (int)MIN((gint64)actors * BYTES_PER_ACTOR, MOST_BYTES);
    char *start = sbrk(0);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
    mallopt(M_TRIM_THRESHOLD, G_MAXINT);
    mallopt(M_TOP_PAD, bytes);
    for (size_t spare = mallinfo2().fordblks / BLOCK_BYTES + 2; spare > 0 && sbrk(0) == start;
         spare--)
        g_ptr_array_add(blocks, g_try_malloc(BLOCK_BYTES));
    mallopt(M_TOP_PAD, DEFAULT_TOP_PAD);
    start -= (guintptr)start % (guintptr)sysconf(_SC_PAGESIZE);
    madvise(start, (char *)sbrk(0) - start, MADV_HUGEPAGE);
}

/* These replace SimGrid's. SMPI asks the kernel for the CPU time around every MPI call, even though
 * smpi/simulate-computation is off. */
void xbt_os_threadtimer_start(G_GNUC_UNUSED xbt_os_timer_t timer)
{
}

void xbt_os_threadtimer_stop(G_GNUC_UNUSED xbt_os_timer_t timer)
{
}
