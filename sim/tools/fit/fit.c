#include "sim/tools/fit/fit.h"

#include "models/loggp/loggp.h"
#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/sweep/cache.h"
#include "sim/tools/fit/residuals.h"
#include "sim/worker/fingerprint.h"
#include "sim/worker/jobs.h"

enum { MAX_HOSTS_PROBED = 256, RANKS_PER_SHARED_NODE = 4, SHARED_NODES_PROBED = 4 };
enum { MAX_RANKS_PER_FULL_NODE = 64, FULL_NODES_PROBED = 2 };

#define UNEVEN_LATENCY_RATIO 1.25

typedef struct {
    LoggpModel model;
    gboolean thorough;
    JsonArray *residuals, *warnings;
} Fit;

/* Each host of the hostfile once, in its order, with `slots` entries. */
static GStrv distinct_hosts(char *const *hosts, int slots)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *hosts; hosts++) {
        for (int slot = g_hash_table_add(seen, *hosts) ? 0 : slots; slot < slots; slot++)
            g_strv_builder_add(builder, *hosts);
    }
    return g_strv_builder_end(builder);
}

static Setup *benchmark_setup(const Setup *setup, int ppn)
{
    Setup *benchmark = setup_new(ENGINE_SMPI);
    benchmark->platform = g_strdup(setup->platform);
    benchmark->settings = g_strdupv(setup->settings);
    benchmark->hosts = setup->hosts ? distinct_hosts(setup->hosts, ppn) : NULL;
    benchmark->shares_nodes = ppn > 1;
    return benchmark;
}

static Pool *open_pool(const Setup *setup, int ppn, const PoolOptions *options, GError **error)
{
    g_autoptr(Setup) benchmark = benchmark_setup(setup, ppn);
    return pool_new(benchmark, options, error);
}

static int hosts_of(const Pool *pool)
{
    return pool_description(pool)->hosts;
}

/* Fills in `model`, with the link that the first `ranks` ranks meet as its inter_node. */
static gboolean benchmark(Pool *pool, int ranks, int ppn, LoggpModel *model, FitReply *reply,
                          GError **error)
{
    if (!pool_ask(pool, &fit_job, &(FitRequest){.ranks = ranks, .mapping.ppn = ppn}, reply, error))
        return FALSE;
    return reply->head.died ? fail_simulation(error, "the micro-benchmarks %s", reply->head.died)
                            : loggp_model_from_json(reply->model, model, error);
}

static gboolean test_model(Fit *fit, Pool *pool, int nodes, int ppn, gboolean thorough,
                           GError **error)
{
    g_autoptr(JsonObject) document = loggp_model_to_json(&fit->model);
    return residuals_measure(pool, document, nodes * ppn, ppn, thorough, fit->residuals, error);
}

static gboolean fit_between_nodes(Fit *fit, Pool *pool, GError **error)
{
    int ranks = MIN(hosts_of(pool), MAX_HOSTS_PROBED);
    g_auto(FitReply) reply = {0};
    if (!benchmark(pool, ranks, 1, &fit->model, &reply, error))
        return FALSE;
    if (reply.farthest > UNEVEN_LATENCY_RATIO * reply.nearest) {
        g_autofree char *text = g_strdup_printf(
            "one byte takes from %.3g to %.3g us, by the pair of hosts; the model has one latency, "
            "that of hosts 0 and %d",
            reply.nearest * 1e6, reply.farthest * 1e6, reply.peer);
        json_array_add_string_element(fit->warnings, text);
    }
    return test_model(fit, pool, ranks, 1, fit->thorough, error);
}

static gboolean fit_within_nodes(Fit *fit, Pool *pool, GError **error)
{
    LoggpModel one_node;
    g_auto(FitReply) reply = {0};
    if (!benchmark(pool, 2, RANKS_PER_SHARED_NODE, &one_node, &reply, error))
        return FALSE;
    if (hosts_of(pool) == 1) {
        fit->model = one_node;
        json_array_add_string_element(
            fit->warnings, "there is one host, so the model's link between nodes is a copy of the "
                           "one within it");
    }
    fit->model.intra_node = one_node.inter_node;
    return test_model(fit, pool, MIN(hosts_of(pool), SHARED_NODES_PROBED), RANKS_PER_SHARED_NODE,
                      fit->thorough, error);
}

/* Only full nodes reach a second socket, and the limits of their memory and their card. */
static gboolean test_on_full_nodes(Fit *fit, const Setup *setup, int hosts,
                                   const PoolOptions *options, GError **error)
{
    int ppn = MIN(fit->model.effects.node.cores, MAX_RANKS_PER_FULL_NODE);
    if (ppn <= RANKS_PER_SHARED_NODE)
        return TRUE;
    g_autoptr(Pool) pool = open_pool(setup, ppn, options, error);
    return pool && test_model(fit, pool, MIN(hosts, FULL_NODES_PROBED), ppn, FALSE, error);
}

static void record_source(JsonObject *report, const Pool *pool)
{
    g_autofree char *name = g_path_get_basename(pool_setup(pool)->platform);
    json_object_set_string_member(report, "platform", name);
    json_object_set_int_member(report, "hosts", hosts_of(pool));
    json_object_set_object_member(report, "settings", pool_settings(pool, (Mapping){0}));
}

/* What the platform says in vain, or SMPI leaves out, is missing from the model too. */
static void inherit_notes(JsonArray *warnings, const Pool *pool)
{
    for (char **text = pool_description(pool)->notes; text && *text; text++) {
        g_autoptr(GString) warning = g_string_new(*text);
        g_string_replace(warning, "the smpi engine leaves", "the loggp engine leaves", 1);
        json_array_add_string_element(warnings, warning->str);
    }
}

JsonObject *fit_model(const Setup *setup, const PoolOptions *options, gboolean thorough,
                      GError **error)
{
    g_autoptr(JsonObject) report = json_object_new();
    g_autoptr(JsonArray) residuals = json_array_new(), warnings = json_array_new();
    Fit fit = {.thorough = thorough, .residuals = residuals, .warnings = warnings};
    g_autoptr(Pool) apart = open_pool(setup, 1, options, error);
    if (!apart || (hosts_of(apart) > 1 && !fit_between_nodes(&fit, apart, error)))
        return NULL;
    if (thorough || hosts_of(apart) == 1) {
        g_autoptr(Pool) together = open_pool(setup, RANKS_PER_SHARED_NODE, options, error);
        if (!together || !fit_within_nodes(&fit, together, error) ||
            !test_on_full_nodes(&fit, setup, hosts_of(apart), options, error))
            return NULL;
    }
    residuals_judge(residuals, warnings);

    record_source(report, apart);
    inherit_notes(warnings, apart);
    json_object_set_array_member(report, "warnings", g_steal_pointer(&warnings));
    json_object_set_array_member(report, "residuals", g_steal_pointer(&residuals));
    JsonObject *document = loggp_model_to_json(&fit.model);
    json_object_set_object_member(document, "fit", g_steal_pointer(&report));
    return document;
}

/* NULL where the platform's text is not all that matters, because it names profile files. Its
 * simulations are then still cached, by the worker that knows those files. */
static Cache *open_cache(const Setup *setup)
{
    g_autofree char *text = files_read(setup->platform, NULL, NULL);
    if (!text || g_regex_match_simple("file\\s*=", text, G_REGEX_RAW, 0))
        return NULL;
    g_autofree char *context = fingerprint_worker(NULL, text);
    return cache_open(context, NULL); /* the fit's own pool refuses a bad limit */
}

JsonObject *fit_model_remembered(const Setup *setup, const PoolOptions *options, GError **error)
{
    gboolean within_nodes = setup->shares_nodes || setup->hosts;
    g_autoptr(Setup) inputs = benchmark_setup(setup, within_nodes ? RANKS_PER_SHARED_NODE : 1);
    g_autofree char *key = codec_to_text(&setup_codec, inputs);

    gboolean rereadable = g_file_test(setup->platform, G_FILE_TEST_IS_REGULAR);
    Cache *cache = options->caching && rereadable ? open_cache(setup) : NULL;
    JsonObject *document = cache ? cache_find(cache, key) : NULL;
    if (!document) {
        document = fit_model(setup, options, within_nodes, error);
        if (document && cache)
            cache_store(cache, key, document);
    }
    g_clear_pointer(&cache, cache_free);
    return document;
}
