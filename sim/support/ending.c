#include "sim/support/ending.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/support/exhaustion.h"
#include "sim/support/note.h"

enum { LOG_TAIL_BYTES = 1 << 16, TELLING_LINES = 3 };

int ending_open_log(void)
{
    int log = memfd_create("stderr", MFD_CLOEXEC);
    fcntl(log, F_SETFL, O_APPEND);
    return log;
}

/* NULL if the log is empty. */
static char *take_log(int log)
{
    off_t size = lseek(log, 0, SEEK_END);
    if (size <= 0)
        return NULL;
    off_t start = MAX(size - LOG_TAIL_BYTES, 0);
    g_autofree char *bytes = g_malloc(size - start);
    gssize length = pread(log, bytes, size - start, start);
    if (length <= 0 || ftruncate(log, 0) != 0)
        return NULL;
    return g_strchomp(g_utf8_make_valid(bytes, length));
}

void ending_forward_log(int log)
{
    g_autofree char *text = take_log(log);
    if (text)
        note("%s", text);
}

/* SimGrid surrounds the cause of an abort with a backtrace and advice. */
static gboolean is_telling(const char *line)
{
    return *line && !g_regex_match_simple(
                        "^(Backtrace|->|#?\\d+#? |\\(backtrace|\\(debug|Current "
                        "backtrace|terminate called|Uncaught exception$|Existing configuration|"
                        "\\S+: \\((boolean|int|double|string)\\))",
                        line, 0, 0);
}

static char *last_words(const char *said)
{
    g_auto(GStrv) lines = g_strsplit(said ? said : "", "\n", -1);
    g_autoptr(GPtrArray) telling = g_ptr_array_new();
    for (char **line = lines; *line; line++)
        if (is_telling(g_strstrip(*line)))
            g_ptr_array_add(telling, *line);
    guint first = telling->len - MIN(telling->len, TELLING_LINES);
    g_ptr_array_add(telling, NULL);
    return g_strjoinv(" ", (char **)telling->pdata + first);
}

char *ending_last_words(int log)
{
    g_autofree char *said = take_log(log);
    return last_words(said);
}

char *ending_describe(int wait_status, int log)
{
    g_autofree char *all_said = take_log(log);
    if (all_said && exhaustion_shows_in(all_said))
        return exhaustion_describe();
    GString *text = g_string_new(NULL);
    if (WIFSIGNALED(wait_status))
        g_string_printf(text, "was killed by signal %d (%s)%s", WTERMSIG(wait_status),
                        g_strsignal(WTERMSIG(wait_status)),
                        WTERMSIG(wait_status) == SIGKILL ? ", perhaps for lack of memory" : "");
    else
        g_string_printf(text, "exited with status %d", WEXITSTATUS(wait_status));
    g_autofree char *said = last_words(all_said);
    if (*said)
        g_string_append_printf(text, ": %s", said);
    return g_string_free(text, FALSE);
}
