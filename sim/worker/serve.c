#include "sim/worker/serve.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "models/support/error.h"
#include "models/support/json.h"
#include "sim/support/ending.h"
#include "sim/support/exhaustion.h"
#include "sim/worker/fingerprint.h"
#include "sim/worker/purity.h"

static JsonObject *read_object(FILE *stream)
{
    g_autofree char *line = NULL;
    size_t capacity = 0;
    if (getline(&line, &capacity, stream) < 0)
        return NULL;
    g_autoptr(JsonNode) node = json_from_string(line, NULL);
    return node && JSON_NODE_HOLDS_OBJECT(node) ? json_node_dup_object(node) : NULL;
}

/* Sends `reply`, or `error` if there is none. */
static void write_reply(FILE *stream, JsonObject *reply, const GError *error)
{
    g_autoptr(JsonObject) object = reply ? json_object_ref(reply) : json_object_new();
    if (!reply) {
        g_autofree char *message = g_utf8_make_valid(error->message, -1);
        json_object_set_string_member(object, "error", message);
        json_object_set_int_member(object, "code",
                                   error->domain == COLLSIM_ERROR ? error->code
                                                                  : COLLSIM_ERROR_SIMULATION);
    }
    g_autofree char *text = json_object_to_text(object, FALSE);
    fflush(stdout);
    fprintf(stream, "%s\n", text);
    fflush(stream);
}

static JsonObject *describe(WorkerPrepare prepare, const Setup *setup, GError **error)
{
    JsonObject *description = prepare(setup, error);
    if (!description)
        return NULL;
    g_autofree char *fingerprint = fingerprint_worker(
        setup->module, json_object_get_string_member_with_default(description, "inputs", NULL));
    json_object_set_string_member(description, "fingerprint", fingerprint);
    g_autofree char *impurity = setup->module ? purity_find_breach(setup->module) : NULL;
    if (impurity)
        json_object_set_string_member(description, "impurity", impurity);
    return description;
}

static JsonObject *dispatch(const JobKind *kinds, const Setup *setup, JsonObject *request,
                            GError **error)
{
    const char *name = json_object_get_string_member_with_default(request, "job", "");
    for (; kinds->name; kinds++)
        if (g_str_equal(kinds->name, name))
            return kinds->handle(setup, request, error);
    fail_input(error, "the %s engine cannot do a %s job", engine_names[setup->engine], name);
    return NULL;
}

int worker_serve(WorkerPrepare prepare, const JobKind *kinds)
{
    /* The algorithm may use the standard streams, so the protocol moves off them. */
    FILE *requests = fdopen(dup(STDIN_FILENO), "r");
    FILE *replies = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (!requests || !replies || !freopen("/dev/null", "r", stdin))
        return COLLSIM_ERROR_SIMULATION;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    exhaustion_watch();
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);

    g_autoptr(JsonObject) first = read_object(requests);
    if (!first)
        return COLLSIM_ERROR_INPUT;
    g_autoptr(Setup) setup = setup_from_json(first);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(JsonObject) description = describe(prepare, setup, &refusal);
    write_reply(replies, description, refusal);
    while (description) {
        g_autoptr(JsonObject) request = read_object(requests);
        if (!request)
            return 0;
        g_autoptr(GError) error = NULL;
        g_autoptr(JsonObject) reply = dispatch(kinds, setup, request, &error);
        write_reply(replies, reply, error);
    }
    return COLLSIM_ERROR_INPUT;
}

G_GNUC_NORETURN static void run_child(JobHandler handle, const Setup *setup, JsonObject *request,
                                      int output, int log)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    GError *error = NULL;
    JsonObject *reply = handle(setup, request, &error);
    write_reply(fdopen(output, "w"), reply, error);
    _exit(0);
}

JsonObject *worker_isolate(JobHandler handle, const Setup *setup, JsonObject *request,
                           GError **error)
{
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return NULL;
    int log = ending_open_log();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        run_child(handle, setup, request, ends[1], log);
    int fork_error = errno, status = 0;
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    g_autoptr(JsonObject) reply = read_object(output);
    fclose(output);
    if (child < 0) {
        fail_simulation(error, "cannot start a simulation: %s", g_strerror(fork_error));
    } else if (waitpid(child, &status, 0) && !reply) {
        g_autofree char *how = ending_describe(status, log);
        reply = json_object_new();
        json_object_set_string_member(reply, "died", how);
        json_object_set_boolean_member(reply, "killed",
                                       WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    }
    ending_forward_log(log);
    close(log);
    return reply && !worker_reply_is_error(reply, error) ? g_steal_pointer(&reply) : NULL;
}

gboolean worker_reply_is_error(JsonObject *reply, GError **error)
{
    if (!json_object_has_member(reply, "error"))
        return FALSE;
    g_set_error_literal(error, COLLSIM_ERROR, (int)json_object_get_int_member(reply, "code"),
                        json_object_get_string_member(reply, "error"));
    return TRUE;
}
