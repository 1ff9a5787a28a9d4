/* Preloaded under Open MPI, whose yielding costs a whole time slice on a busy machine. */
#include <sched.h>
#include <unistd.h>

int sched_yield(void)
{
    return usleep(20);
}
