#include "sim/support/interrupt.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t children[INTERRUPT_MAX_WORKERS];
static volatile sig_atomic_t pending;
static int deferrals;

/* Nothing needs unwinding: files are replaced whole and the cache commits each result. */
static void stop(int signal_number)
{
    static const char message[] = "\ncollsim: interrupted\n";
    for (int i = 0; i < INTERRUPT_MAX_WORKERS; i++)
        if (children[i])
            kill(-children[i], SIGTERM);
    for (int i = 0; i < INTERRUPT_MAX_WORKERS; i++)
        if (children[i])
            waitpid(children[i], NULL, 0);
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(128 + signal_number);
}

void interrupt_install(void)
{
    struct sigaction action = {.sa_handler = stop, .sa_flags = SA_RESETHAND | SA_NODEFER};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* A dead worker, a closed pipe and a size limit are errors of a write, and reported there. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void note_signal(int signal_number)
{
    pending = signal_number;
}

void interrupt_defer(void)
{
    deferrals++;
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

gboolean interrupt_is_pending(void)
{
    return pending != 0;
}

void interrupt_resume(void)
{
    if (--deferrals > 0)
        return;
    if (pending)
        stop(pending);
    interrupt_install();
}

static void replace(GPid old, GPid new)
{
    for (int i = 0; i < INTERRUPT_MAX_WORKERS; i++) {
        if (children[i] == old) {
            children[i] = new;
            return;
        }
    }
}

void interrupt_watch(GPid child)
{
    replace(0, child);
}

void interrupt_forget(GPid child)
{
    replace(child, 0);
}
