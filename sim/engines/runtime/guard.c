/* Turns a crash, a stack overflow or an endless loop in a rank into the end of the run. */
#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <sys/time.h>

#include "sim/engines/runtime/state.h"
#include "sim/support/exhaustion.h"

enum { SIGNAL_STACK_BYTES = 256 << 10 };

static const struct {
    int number;
    const char *what;
} fatal_signals[] = {
    {SIGSEGV, "crashed on an invalid memory access"},
    {SIGBUS, "crashed on an invalid memory access"},
    {SIGFPE, "crashed on an integer division by zero or overflow"},
    {SIGILL, "crashed on an illegal instruction"},
    {SIGTRAP, "crashed on a trap"},
    {SIGABRT, "called abort() or failed an assertion"},
};

static struct {
    gboolean installed;
    volatile sig_atomic_t active;
    struct sigaction earlier[G_N_ELEMENTS(fatal_signals)];
    int patience, idle_seconds;
    guint64 last_progress;
    const char *abort_means;
} guard;

void runtime_explain_abort(const char *what)
{
    guard.abort_means = what;
}

static void on_fatal_signal(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    size_t index = 0;
    while (fatal_signals[index].number != number)
        index++;
    if (!guard.active) {
        sigaction(number, &guard.earlier[index], NULL);
        raise(number);
        return;
    }
    exhaustion_check_crash();
    if (guard.abort_means)
        runtime_stop(RUN_BAD_ARGUMENT, "%s", g_steal_pointer(&guard.abort_means));
    const void *address = number == SIGSEGV || number == SIGBUS ? info->si_addr : NULL;
    if (address && fiber_guard_holds(address)) {
        char what[64];
        g_snprintf(what, sizeof what, "overflowed its stack of %d MiB", FIBER_STACK_MEGABYTES);
        runtime_stop_on_signal(RUN_STACK_OVERFLOW, number, address, what);
    }
    runtime_stop_on_signal(RUN_CRASH, number, address, fatal_signals[index].what);
}

static void on_cpu_second(int number G_GNUC_UNUSED)
{
    guint64 progress = runtime.posts + runtime.turns;
    gboolean idle = guard.active && runtime.running >= 0 && progress == guard.last_progress;
    guard.last_progress = progress;
    guard.idle_seconds = idle ? guard.idle_seconds + 1 : 0;
    if (guard.idle_seconds >= guard.patience)
        runtime_stop(RUN_ENDLESS, "seems to loop forever: it computed for %d s without a message",
                     guard.patience);
}

/* The handlers leave by a long jump, so they must not block their signal. */
static void install(void)
{
    static char signal_stack[SIGNAL_STACK_BYTES];
    stack_t existing;
    sigaltstack(NULL, &existing);
    if (existing.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);

    struct sigaction fatal = {.sa_sigaction = on_fatal_signal,
                              .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i].number, &fatal, &guard.earlier[i]);
    struct sigaction tick = {.sa_handler = on_cpu_second,
                             .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART};
    sigaction(SIGVTALRM, &tick, NULL);

    /* The first backtrace loads a library, which is not safe in a handler. */
    void *frame;
    backtrace(&frame, 1);
    guard.installed = TRUE;
}

static void set_timer(int seconds)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{seconds, 0}, {seconds, 0}}, NULL);
}

void guard_begin(int patience)
{
    if (!guard.installed)
        install();
    guard.patience = patience;
    guard.idle_seconds = 0;
    guard.last_progress = 0;
    errno = 0;
    guard.active = TRUE;
    if (patience > 0)
        set_timer(1);
}

void guard_end(void)
{
    guard.active = FALSE;
    if (guard.patience > 0)
        set_timer(0);
}
