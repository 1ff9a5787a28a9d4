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

/* Sends the error in place of the reply, if there is one. */
static void write_reply(FILE *stream, const ReplyHead *reply, const GError *error)
{
    g_autofree char *text = NULL;
    if (error) {
        int code = error->domain == COLLSIM_ERROR ? error->code : COLLSIM_ERROR_SIMULATION;
        text =
            codec_to_text(&reply_head_codec, &(ReplyHead){.error = error->message, .code = code});
    } else {
        text = codec_to_text(reply->codec, reply);
    }
    fflush(stdout);
    fprintf(stream, "%s\n", text);
    fflush(stream);
}

static gboolean answer_setup(WorkerPrepare prepare, const Setup *setup, FILE *replies)
{
    g_auto(SetupReply) reply = {.head.codec = &setup_reply_codec};
    g_autoptr(GError) error = NULL;
    if (prepare(setup, &reply, &error)) {
        reply.fingerprint = fingerprint_worker(setup->module, reply.inputs);
        reply.impurity = setup->module ? purity_find_breach(setup->module) : NULL;
    }
    write_reply(replies, &reply.head, error);
    return error == NULL;
}

static void answer_job(const JobKind *kind, const Setup *setup, JsonObject *object, FILE *replies)
{
    g_autoptr(GError) error = NULL;
    RequestHead head = {.job = ""};
    codec_decode(&request_head_codec, object, &head);
    while (kind->type && !g_str_equal(kind->type->name, head.job))
        kind++;
    if (!kind->type) {
        fail_input(&error, "the %s engine cannot do a %s job", engine_names[setup->engine],
                   head.job);
        write_reply(replies, &(ReplyHead){.codec = &reply_head_codec}, error);
        return;
    }
    g_autofree void *request = g_malloc0(kind->type->request.size);
    g_autofree ReplyHead *reply = g_malloc0(kind->type->reply.size);
    codec_decode(&kind->type->request, object, request);
    reply->codec = &kind->type->reply;
    if (kind->isolated)
        worker_isolate(kind->handle, setup, request, reply, &error);
    else
        kind->handle(setup, request, reply, &error);
    write_reply(replies, reply, error);
    codec_clear(&kind->type->request, request);
    reply_clear(reply);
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
    g_autoptr(Setup) setup = g_new0(Setup, 1);
    codec_decode(&setup_codec, first, setup);
    if (!answer_setup(prepare, setup, replies))
        return COLLSIM_ERROR_INPUT;
    for (JsonObject *request; (request = read_object(requests)); json_object_unref(request))
        answer_job(kinds, setup, request, replies);
    return 0;
}

gboolean worker_isolate(JobHandler handle, const Setup *setup, gconstpointer request,
                        gpointer reply, GError **error)
{
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return FALSE;
    int log = ending_open_log();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        GError *failure = NULL;
        handle(setup, request, reply, &failure);
        write_reply(fdopen(ends[1], "w"), reply, failure);
        _exit(0);
    }
    int fork_error = errno, status = 0;
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    g_autoptr(JsonObject) object = read_object(output);
    fclose(output);
    if (child < 0)
        fail_simulation(error, "cannot start a simulation: %s", g_strerror(fork_error));
    else if (waitpid(child, &status, 0) && !object)
        object = reply_of_death(status, log, WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    ending_forward_log(log);
    close(log);
    return object && reply_read(object, reply, error);
}
