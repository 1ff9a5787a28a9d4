#include "sim/sweep/pool.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/json_members.h"
#include "sim/support/interrupt.h"
#include "sim/support/note.h"
#include "sim/support/paths.h"
#include "sim/support/resources.h"
#include "sim/sweep/cache.h"
#include "sim/sweep/process.h"

enum { REDRAW_MILLISECONDS = 200 };

typedef struct {
    guint index;
    char *line;
    gint64 memory;
    gboolean cacheable, retried;
} Job;

typedef struct {
    Process *process;
    gboolean ready; /* it has answered the setup */
    Job *job;
} Worker;

struct Pool {
    Setup *setup;
    char *setup_line;
    GStrv command;
    gboolean launched; /* the workers' memory is then not ours to count */
    int jobs, samples;
    Worker *workers;
    SetupReply description;
    Cache *cache;
    gboolean told_of_impurity;
};

/* The state of one pool_run(). */
typedef struct {
    GQueue waiting;
    const JobType *type;
    GArray *replies;
    guint answered, running;
    int failed_starts;
    gint64 spare_memory;
} Batch;

static void job_free(gpointer job)
{
    g_free(((Job *)job)->line);
    g_free(job);
}

static void worker_clear(Worker *worker)
{
    g_clear_pointer(&worker->process, process_free);
    g_clear_pointer(&worker->job, job_free);
    worker->ready = FALSE;
}

static gboolean worker_start(Pool *pool, Worker *worker, GError **error)
{
    worker->process = process_start(pool->command, error);
    if (worker->process)
        process_send(worker->process, pool->setup_line);
    return worker->process != NULL;
}

static gboolean check_start(const Pool *pool, const ReplyHead *reply, GError **error)
{
    return !reply->died || fail_simulation(error, "the %s worker %s",
                                           engine_names[pool->setup->engine], reply->died);
}

static GStrv worker_command(const Setup *setup, const PoolOptions *options)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (options->launcher)
        g_strv_builder_addv(words, (const char **)options->launcher);
    g_autofree char *program = paths_program(setup->engine == ENGINE_SMPI   ? "collsim-smpi"
                                             : setup->engine == ENGINE_FLOW ? "collsim-flow"
                                                                            : "collsim");
    g_strv_builder_add_many(words, program, "worker", NULL);
    return g_strv_builder_end(words);
}

/* The worker's fingerprint stands for the contents of the files, so their paths do not matter. */
static Cache *open_cache(const Pool *pool, GError **error)
{
    Setup setup = *pool->setup;
    setup.platform = NULL;
    setup.module = pool->description.fingerprint;
    g_autofree char *text = codec_to_text(&setup_codec, &setup);
    return cache_open(text, error);
}

Pool *pool_new(const Setup *setup, const PoolOptions *options, GError **error)
{
    g_autoptr(Pool) pool = g_new0(Pool, 1);
    pool->setup = setup_copy(setup);
    pool->setup_line = codec_to_text(&setup_codec, setup);
    pool->description.head.codec = &setup_reply_codec;
    pool->command = worker_command(setup, options);
    pool->launched = options->launcher != NULL;
    pool->jobs = options->jobs ? options->jobs : (int)g_get_num_processors();
    pool->samples = MAX(options->samples, 1);
    pool->workers = g_new0(Worker, pool->jobs);

    Worker *first = &pool->workers[0];
    if (!worker_start(pool, first, error))
        return NULL;
    g_autoptr(JsonObject) reply = NULL;
    while (!reply)
        reply = process_receive(first->process);
    if (!reply_read(reply, &pool->description, error) ||
        !check_start(pool, &pool->description.head, error))
        return NULL;
    first->ready = TRUE;
    pool->cache = options->caching ? open_cache(pool, error) : NULL;
    if (options->caching && !pool->cache)
        return NULL;
    return g_steal_pointer(&pool);
}

void pool_free(Pool *pool)
{
    for (int i = 0; i < pool->jobs; i++)
        worker_clear(&pool->workers[i]);
    g_clear_pointer(&pool->cache, cache_free);
    reply_clear(&pool->description);
    g_free(pool->workers);
    g_strfreev(pool->command);
    g_free(pool->setup_line);
    setup_free(pool->setup);
    g_free(pool);
}

const Setup *pool_setup(const Pool *pool)
{
    return pool->setup;
}

const SetupReply *pool_description(const Pool *pool)
{
    return &pool->description;
}

int pool_samples(const Pool *pool)
{
    return pool->samples;
}

JsonObject *pool_settings(const Pool *pool, Mapping mapping)
{
    JsonObject *settings = json_object_new();
    json_members_copy(settings, pool->description.settings);
    if (mapping.ppn <= 1 && !pool->setup->hosts)
        json_object_remove_member(settings, ADDED_LOOPBACK_KEY);
    json_object_set_int_member(settings, "ppn", setup_ranks_per_node(pool->setup, mapping));
    json_object_set_string_member(settings, "placement", placement_names[mapping.placement]);
    if (pool->setup->hosts)
        json_object_set_int_member(settings, "hostfile_slots", g_strv_length(pool->setup->hosts));
    if (pool->samples > 1)
        json_object_set_int_member(settings, "samples", pool->samples);
    return settings;
}

gboolean pool_check_ranks(const Pool *pool, int ranks, Mapping mapping, GError **error)
{
    return setup_check_ranks(pool->setup, pool->description.hosts, ranks, mapping, error);
}

gint64 pool_memory_limit(const Pool *pool)
{
    return pool->launched ? G_MAXINT64 : resources_process_memory();
}

/* Only a ready worker gets a job: one that a scheduler has queued must not hold up the batch. */
static gboolean hand_out(Pool *pool, Batch *batch, GError **error)
{
    guint starting = 0;
    for (int i = 0; i < pool->jobs; i++) {
        Worker *worker = &pool->workers[i];
        const Job *next = g_queue_peek_head(&batch->waiting);
        starting += worker->process && !worker->ready;
        if (!next || !worker->ready || worker->job)
            continue;
        if (batch->running > 0 && next->memory > batch->spare_memory)
            return TRUE;
        worker->job = g_queue_pop_head(&batch->waiting);
        batch->running++;
        batch->spare_memory -= worker->job->memory;
        process_send(worker->process, worker->job->line);
    }
    for (int i = 0; i < pool->jobs && starting < batch->waiting.length; i++) {
        if (pool->workers[i].process)
            continue;
        if (!worker_start(pool, &pool->workers[i], error))
            return FALSE;
        starting++;
    }
    return TRUE;
}

static void take_reply(Batch *batch, guint index, JsonObject *object)
{
    ReplyHead *reply = (ReplyHead *)(batch->replies->data + index * batch->type->reply.size);
    reply->codec = &batch->type->reply;
    codec_decode(reply->codec, object, reply);
    batch->answered++;
}

static void finish_job(Pool *pool, Batch *batch, Job *job, const ReplyHead *head, JsonObject *reply)
{
    batch->running--;
    batch->spare_memory += job->memory;
    /* A launcher hides how its worker ended, so there every death gets a second try. */
    if (head->died && !job->retried && (pool->launched || head->killed)) {
        note("note: a worker %s; its job runs again", head->died);
        job->retried = TRUE;
        g_queue_push_head(&batch->waiting, job);
        return;
    }
    if (job->cacheable && !head->died)
        cache_store(pool->cache, job->line, reply);
    take_reply(batch, job->index, reply);
    job_free(job);
}

static gboolean listen_to(Pool *pool, Batch *batch, Worker *worker, GError **error)
{
    g_autoptr(JsonObject) reply = process_receive(worker->process);
    if (!reply)
        return TRUE;
    g_auto(ReplyHead) head = {.codec = &reply_head_codec};
    if (!reply_read(reply, &head, error))
        return FALSE;
    gboolean gone = worker->process->pid == 0;
    if (gone && !worker->ready && ++batch->failed_starts > pool->jobs)
        return check_start(pool, &head, error);
    worker->ready = TRUE;
    if (worker->job)
        finish_job(pool, batch, g_steal_pointer(&worker->job), &head, reply);
    if (gone)
        worker_clear(worker);
    return TRUE;
}

static gboolean work_through(Pool *pool, Batch *batch, const char *activity, GError **error)
{
    g_autofree GPollFD *outputs = g_new(GPollFD, pool->jobs);
    while (batch->answered < batch->replies->len && !interrupt_is_pending()) {
        if (!hand_out(pool, batch, error))
            return FALSE;
        for (int i = 0; i < pool->jobs; i++) {
            const Process *process = pool->workers[i].process;
            outputs[i] = (GPollFD){.fd = process ? process->output : -1, .events = G_IO_IN};
        }
        g_poll(outputs, pool->jobs, REDRAW_MILLISECONDS);
        for (int i = 0; i < pool->jobs && !interrupt_is_pending(); i++)
            if (outputs[i].revents && !listen_to(pool, batch, &pool->workers[i], error))
                return FALSE;
        if (activity)
            note_progress(activity, batch->answered, batch->replies->len);
    }
    return TRUE;
}

/* Large jobs go first, so that none is left to run alone at the end. */
static int compare_jobs(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    const Job *first = a, *second = b;
    return (first->memory < second->memory) - (first->memory > second->memory);
}

/* No key could stand for all that loaded code may read, so it is run anew if it can read any. */
static gboolean is_cacheable(Pool *pool, const RequestHead *request)
{
    const char *impurity = pool->description.impurity;
    if (!pool->cache || !impurity || !request->runs_loaded_code)
        return pool->cache != NULL;
    if (!pool->told_of_impurity)
        note("note: the results of the loaded code are not cached, as it uses %s", impurity);
    pool->told_of_impurity = TRUE;
    return FALSE;
}

GArray *pool_run(Pool *pool, const JobType *type, gpointer requests, guint n_requests,
                 const char *activity, GError **error)
{
    g_autoptr(GArray) replies =
        g_array_set_size(g_array_new(FALSE, TRUE, type->reply.size), n_requests);
    g_array_set_clear_func(replies, reply_clear);
    Batch batch = {.type = type,
                   .replies = replies,
                   .spare_memory = pool->launched ? G_MAXINT64 : resources_memory()};
    for (guint i = 0; i < n_requests; i++) {
        RequestHead *request = (RequestHead *)((char *)requests + i * type->request.size);
        request->job = type->name;
        g_autofree char *line = codec_to_text(&type->request, request);
        gboolean cacheable = is_cacheable(pool, request);
        g_autoptr(JsonObject) cached = cacheable ? cache_find(pool->cache, line) : NULL;
        if (cached) {
            take_reply(&batch, i, cached);
            continue;
        }
        Job job = {i, g_steal_pointer(&line), request->memory, cacheable, FALSE};
        g_queue_push_tail(&batch.waiting, g_memdup2(&job, sizeof job));
    }
    g_queue_sort(&batch.waiting, compare_jobs, NULL);
    gboolean sound = work_through(pool, &batch, activity, error);
    note_progress_clear();
    g_queue_clear_full(&batch.waiting, job_free);
    for (int i = 0; i < pool->jobs && (!sound || batch.answered < replies->len); i++)
        worker_clear(&pool->workers[i]);
    return sound ? g_steal_pointer(&replies) : NULL;
}

gboolean pool_ask(Pool *pool, const JobType *type, gpointer request, gpointer reply, GError **error)
{
    g_autoptr(GArray) replies = pool_run(pool, type, request, 1, NULL, error);
    if (replies) {
        memcpy(reply, replies->data, type->reply.size);
        g_array_set_clear_func(replies, NULL);
    }
    return replies != NULL;
}
