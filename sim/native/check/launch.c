#include "sim/native/check/launch.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/support/error.h"

/* In seconds. The ranks end a hang themselves; these limits are for a launcher that does not. */
enum { STARTING = 300, ENDING = 30, KILLING = 5 };

enum { LOG_LINES = 8 };

const char *const fault_names[N_FAULTS] = {"none", "wrong", "error", "crash", "hang"};

typedef struct {
    Ending ending;
    gboolean ready;
    const char *misfit;
    GPtrArray *log; /* the first lines that the launcher or the library wrote */
} Listener;

static void hear_line(Listener *listener, char *line)
{
    char *word = strstr(line, LAUNCH_MARK);
    if (!word) {
        if (listener->log->len < LOG_LINES && line[strspn(line, "-=* \t\r")])
            g_ptr_array_add(listener->log, g_utf8_make_valid(g_strstrip(line), -1));
        return;
    }
    word += strlen(LAUNCH_MARK);
    g_autofree char *detail = g_strstrip(g_utf8_make_valid(word + strcspn(word, " "), -1));
    Ending *ending = &listener->ending;
    listener->ready |= g_str_has_prefix(word, "ready");
    ending->passed += g_str_has_prefix(word, "passed");
    if (g_str_has_prefix(word, "misfit"))
        listener->misfit = g_intern_string(detail);
    /* Other ranks hang or crash because of the first fault. */
    for (Fault fault = FAULT_WRONG; fault < N_FAULTS; fault++)
        if (g_str_has_prefix(word, fault_names[fault]) && (!ending->fault || fault < ending->fault))
            *ending = (Ending){fault, ending->passed, g_intern_string(detail)};
}

/* FALSE if the job fell silent for too long. */
static gboolean listen_to(int output, Listener *listener, int timeout)
{
    g_autoptr(GString) text = g_string_new(NULL);
    gint64 heard = g_get_monotonic_time();
    for (;;) {
        gint64 patience =
            !listener->ready ? STARTING : ENDING + (listener->ending.fault ? 0 : timeout);
        gint64 left = patience * 1000 - (g_get_monotonic_time() - heard) / 1000;
        if (left <= 0 || poll(&(struct pollfd){output, POLLIN, 0}, 1, (int)left) == 0)
            return FALSE;
        char bytes[4096];
        gssize length = read(output, bytes, sizeof(bytes));
        if (length <= 0)
            return TRUE;
        g_string_append_len(text, bytes, length);
        for (char *end; (end = memchr(text->str, '\n', text->len));) {
            *end = '\0';
            if (strstr(text->str, LAUNCH_MARK))
                heard = g_get_monotonic_time();
            hear_line(listener, text->str);
            g_string_erase(text, 0, end + 1 - text->str);
        }
    }
}

/* A launcher takes its ranks with it on SIGTERM. */
static void end_job(GPid launcher)
{
    kill(launcher, SIGTERM);
    siginfo_t ended = {0};
    for (int tenths = 0; tenths < 10 * KILLING && !ended.si_pid; tenths++) {
        g_usleep(G_USEC_PER_SEC / 10);
        waitid(P_PID, launcher, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    kill(launcher, SIGKILL);
}

static void end_with_parent(G_GNUC_UNUSED gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static GStrv command_line(const Launcher *launcher, char *const *environment, const LiveCall *calls,
                          guint n_calls, int rounds)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < n_calls; i++)
        live_call_encode(&calls[i], i ? g_string_append_c(list, ',') : list);
    g_autofree char *ranks = g_strdup_printf("%d", calls->ranks);
    g_autofree char *timeout = g_strdup_printf("%d", launcher->timeout);
    g_autofree char *repeats = g_strdup_printf("%d", rounds);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)launcher->command);
    g_strv_builder_add_many(words, "-n", ranks, "env", NULL);
    g_strv_builder_addv(words, (const char **)environment);
    g_strv_builder_add_many(words, program, LAUNCH_COMMAND, ranks, timeout, repeats, list->str,
                            NULL);
    return g_strv_builder_end(words);
}

static gboolean conclude(Listener *listener, const Launcher *launcher, int ranks, gboolean clean,
                         gboolean silent, GError **error)
{
    g_autofree char *log = g_strjoinv("\n  ", (char **)listener->log->pdata);
    if (listener->misfit)
        return fail_input(error, "%s; name this MPI's own launcher with --launcher",
                          listener->misfit);
    if (!listener->ready)
        return fail_simulation(error, "%s did not start %d ranks%s%s", *launcher->command, ranks,
                               *log ? ":\n  " : "", log);
    Ending *ending = &listener->ending;
    if (!ending->fault && silent)
        *ending = (Ending){FAULT_HANG, ending->passed, "the job fell silent"};
    else if (!ending->fault && !clean)
        *ending = (Ending){FAULT_CRASH, ending->passed,
                           *log ? g_intern_string(listener->log->pdata[0]) : "the job ended"};
    return TRUE;
}

gboolean launch_calls(Launcher *launcher, char *const *environment, const LiveCall *calls,
                      guint n_calls, int rounds, Ending *ending, GError **error)
{
    g_auto(GStrv) argv = command_line(launcher, environment, calls, n_calls, rounds);
    /* Open MPI otherwise waits for seconds before it ends a failed job. */
    g_auto(GStrv) variables =
        g_environ_setenv(g_get_environ(), "OMPI_MCA_odls_base_sigkill_timeout", "0", FALSE);
    int ends[2], status = 0;
    GPid pid;
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return FALSE;
    gboolean started = g_spawn_async_with_fds(
        NULL, argv, variables, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, end_with_parent,
        NULL, &pid, -1, ends[1], ends[1], error);
    close(ends[1]);
    g_autoptr(GPtrArray) log = g_ptr_array_new_null_terminated(LOG_LINES, g_free, TRUE);
    Listener listener = {.log = log};
    gboolean silent = started && !listen_to(ends[0], &listener, launcher->timeout);
    if (silent)
        end_job(pid);
    close(ends[0]);
    if (!started) {
        g_prefix_error(error, "--launcher: ");
        return FALSE;
    }
    waitpid(pid, &status, 0);
    launcher->launches++;
    gboolean clean = status == 0 && listener.ending.passed == n_calls;
    gboolean ran = conclude(&listener, launcher, calls->ranks, clean, silent, error);
    *ending = listener.ending;
    return ran;
}
