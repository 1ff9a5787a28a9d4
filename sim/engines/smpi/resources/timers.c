#include "sim/engines/smpi/resources/timers.h"

#include <math.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/version.h>
#include <xbt/config.h>

/* Later versions print a reminder whenever the old name is read. */
#define PRECISION_KEY (SIMGRID_VERSION >= 33400 ? "precision/timing" : "surf/precision")

typedef struct {
    double time;
    int rank;
    Task task;
    void *data;
} Timer;

static GSequence *timers;
static Signal has_earlier_timer;

/* SimGrid would stretch a shorter sleep to its precision. */
static gboolean has_come(double time)
{
    static double precision;
    if (precision == 0)
        precision = sg_cfg_get_double(PRECISION_KEY);
    return time - simgrid_get_clock() < precision / 2;
}

/* GSequence inserts behind its equals. */
static int by_time(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    const Timer *one = a, *other = b;
    double difference = rint(one->time * 1e12) - rint(other->time * 1e12);
    return difference != 0 ? (difference > 0 ? 1 : -1) : one->rank - other->rank;
}

static void run_timers(G_GNUC_UNUSED void *data)
{
    for (;;) {
        GSequenceIter *first = g_sequence_get_begin_iter(timers);
        if (g_sequence_iter_is_end(first)) {
            signal_await(&has_earlier_timer, 0);
            continue;
        }
        Timer timer = *(Timer *)g_sequence_get(first);
        if (!has_come(timer.time)) {
            signal_await(&has_earlier_timer, timer.time - simgrid_get_clock());
            continue;
        }
        g_sequence_remove(first);
        timer.task(timer.data);
    }
}

void timer_set(double time, int rank, Task task, void *data)
{
    if (has_come(time)) {
        task(data);
        return;
    }
    gboolean is_first = !timers;
    if (is_first)
        timers = g_sequence_new(g_free);
    Timer *timer = g_memdup2(&(Timer){time, rank, task, data}, sizeof(Timer));
    if (g_sequence_iter_is_begin(g_sequence_insert_sorted(timers, timer, by_time, NULL)))
        signal_raise(&has_earlier_timer);
    if (is_first)
        daemon_start(sg_host_self(), run_timers, NULL);
}

typedef struct {
    Signal *signal;
    gboolean is_over;
} Sleep;

static void wake(void *data)
{
    Sleep *sleep = data;
    sleep->is_over = TRUE;
    signal_raise(sleep->signal);
}

void timer_sleep(double seconds, int rank, Signal *signal)
{
    Sleep sleep = {.signal = signal};
    timer_set(simgrid_get_clock() + seconds, rank, wake, &sleep);
    while (!sleep.is_over)
        signal_await(signal, 0);
}
