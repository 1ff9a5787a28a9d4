#include "sim/engines/smpi/check_guard.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <simgrid/engine.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "sim/engines/common/module.h"
#include "sim/engines/smpi/pmpi/simulation.h"
#include "sim/findings/site.h"
#include "sim/support/exhaustion.h"

enum { TEXT_BYTES = 4096, MOST_FRAMES = 32, PATIENCE_SECONDS = 3, SIGNAL_STACK_BYTES = 256 << 10 };

/* Shared with the parent. */
static struct {
    char text[TEXT_BYTES];
    GuardEnding ending;
} * last_words;
static int seconds_left;

const char *check_guard_prepare(void)
{
    if (!last_words)
        last_words = mmap(NULL, sizeof *last_words, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *last_words->text = '\0';
    return last_words->text;
}

GuardEnding check_guard_ending(void)
{
    return last_words->ending;
}

/* The text is complete at every step, since the heap that the mark needs may be what broke. */
static void leave_word(GuardEnding ending, const char *what)
{
    last_words->ending = ending;
    const SimulatedRank *self = simulation_self();
    alarm(PATIENCE_SECONDS);
    if (!self) {
        g_snprintf(last_words->text, TEXT_BYTES, "the simulation %s", what);
        return;
    }
    g_snprintf(last_words->text, TEXT_BYTES, "rank %d %s", self->rank, what);
    void *frames[MOST_FRAMES];
    char *mark = site_mark(frames, backtrace(frames, MOST_FRAMES));
    g_snprintf(last_words->text, TEXT_BYTES, "rank %d %s, at %s", self->rank, what, mark);
}

void collsim_crash(const char *what)
{
    leave_word(ENDED_GIVING_UP, what);
    _exit(1);
}

/* SimGrid aborts at a call that it lacks, and says so only in the log. */
static gboolean blame_simgrid(void)
{
    static const char lead[] = "Not yet implemented: P";
    static char log[4 * TEXT_BYTES];
    off_t end = lseek(STDERR_FILENO, 0, SEEK_END);
    ssize_t length = pread(STDERR_FILENO, log, sizeof log - 1, MAX(end + 1 - (off_t)sizeof log, 0));
    const char *found = length > 0 ? g_strrstr_len(log, length, lead) : NULL;
    if (!found)
        return FALSE;
    char what[128];
    found += strlen(lead);
    g_snprintf(what, sizeof what, "called %.*s, which SimGrid lacks", (int)strcspn(found, "."),
               found);
    leave_word(ENDED_UNSUPPORTED, what);
    return TRUE;
}

static void on_fatal_signal(int number)
{
    exhaustion_check_crash();
    if (number == SIGABRT && blame_simgrid())
        _exit(1);
    leave_word(number == SIGABRT ? ENDED_GIVING_UP : ENDED_CRASHING,
               number == SIGFPE    ? "crashed on an integer division by zero or overflow"
               : number == SIGABRT ? "aborted"
                                   : "crashed on an invalid memory access");
    raise(number);
}

static void on_cpu_second(int number G_GNUC_UNUSED)
{
    static const SimulatedRank *last_rank;
    static double last_clock;
    static int idle_seconds;
    const SimulatedRank *self = simulation_self();
    gboolean idle =
        self && self == last_rank && !self->last_call && simgrid_get_clock() == last_clock;
    idle_seconds = idle ? idle_seconds + 1 : 0;
    last_rank = self;
    last_clock = simgrid_get_clock();
    if (--seconds_left > 0 && idle_seconds < PATIENCE_SECONDS)
        return;
    leave_word(ENDED_ENDLESS, "seems to loop forever");
    _exit(1);
}

void check_guard_start(int cpu_seconds)
{
    static char stack[SIGNAL_STACK_BYTES];
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_fatal_signal,
                               .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (guint i = 0; i < G_N_ELEMENTS(fatal); i++)
        sigaction(fatal[i], &action, NULL);
    action = (struct sigaction){.sa_handler = on_cpu_second, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaction(SIGVTALRM, &action, NULL);
    errno = 0;
    seconds_left = cpu_seconds;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{1, 0}, {1, 0}}, NULL);
}
