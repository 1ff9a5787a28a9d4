#include "sim/sweep/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/support/error.h"
#include "sim/support/ending.h"
#include "sim/support/interrupt.h"
#include "sim/support/note.h"
#include "sim/worker/protocol.h"

/* In its own group, a worker is spared the terminal's Ctrl-C and can be ended with its children. */
static void detach_from_terminal(G_GNUC_UNUSED gpointer data)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

Process *process_start(char **argv, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Process process = {.log = ending_open_log()};
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
            detach_from_terminal, NULL, -1, -1, process.log, NULL, NULL, 0, &process.pid,
            &process.input, &process.output, NULL, &cause)) {
        close(process.log);
        fail_input(error, "cannot start a worker: %s", cause->message);
        return NULL;
    }
    interrupt_watch(process.pid);
    process.partial_line = g_string_new(NULL);
    return g_memdup2(&process, sizeof process);
}

static int reap(Process *process)
{
    int status = 0;
    waitpid(process->pid, &status, 0);
    interrupt_forget(process->pid);
    process->pid = 0;
    return status;
}

void process_free(Process *process)
{
    close(process->input);
    if (process->pid) {
        kill(-process->pid, SIGTERM);
        reap(process);
    }
    close(process->output);
    close(process->log);
    g_string_free(process->partial_line, TRUE);
    g_free(process);
}

void process_send(Process *process, const char *line)
{
    dprintf(process->input, "%s\n", line);
}

/* Lines that are no JSON object come from a launcher, and are passed on. */
static JsonObject *take_reply(GString *text, gsize searched)
{
    for (char *end; (end = memchr(text->str + searched, '\n', text->len - searched));
         searched = 0) {
        *end = '\0';
        g_autoptr(JsonNode) node = text->str[0] == '{' ? json_from_string(text->str, NULL) : NULL;
        if (!node)
            note("%s", text->str);
        g_string_erase(text, 0, end + 1 - text->str);
        if (node)
            return json_node_dup_object(node);
    }
    return NULL;
}

JsonObject *process_receive(Process *process)
{
    char chunk[1 << 16];
    gssize length = read(process->output, chunk, sizeof chunk);
    if (length < 0 && errno == EINTR)
        return NULL;
    if (length <= 0) {
        int status = reap(process), cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        return reply_of_death(status, process->log, cause == SIGKILL || cause == SIGTERM);
    }
    gsize searched = process->partial_line->len;
    g_string_append_len(process->partial_line, chunk, length);
    JsonObject *reply = take_reply(process->partial_line, searched);
    if (reply)
        ending_forward_log(process->log);
    return reply;
}
