/* From what a tuning file asks for to what the library runs. */
#include <string.h>

#include "models/library/facts/algorithm.h"
#include "models/library/facts/spec.h"
#include "models/support/json.h"
#include "models/support/units.h"

static const char *default_steps(const LibraryJob *job, const LibraryCall *call, gint64 *bytes)
{
    for (const LibraryDefault *entry = library_facts(job->library)->defaults; entry->collective;
         entry++) {
        if (!g_str_equal(entry->collective, call->collective) ||
            job->library->version < entry->since ||
            (entry->max_ranks && call->ranks > entry->max_ranks) ||
            !library_condition_holds(entry->when, call, job->ppn, 0))
            continue;
        int band = 0;
        while (entry->bands[band + 1].steps && entry->bands[band + 1].min_ranks <= call->ranks)
            band++;
        *bytes = call->count * call->element_bytes * (entry->all_blocks ? call->ranks : 1);
        return entry->bands[band].steps;
    }
    return NULL;
}

/* The built-in choice before any redirect, as collsim text; NULL if collsim lacks it. */
static char *default_choice(const LibraryJob *job, const LibraryCall *call)
{
    gint64 bytes = 0;
    const char *text = default_steps(job, call, &bytes);
    if (!text)
        return NULL;
    g_auto(GStrv) steps = g_strsplit(text, " ", -1);
    const char *name = steps[0];
    for (char **step = steps + 1; *step; step++) {
        char *equals = strchr(*step, '=');
        gint64 min_bytes = 0;
        *equals = '\0';
        if (units_parse_size(*step, &min_bytes, NULL) && min_bytes <= bytes)
            name = equals + 1;
    }
    g_autofree char *bare = g_strndup(name, strcspn(name, ":")), *automatic = NULL;
    if (g_str_has_suffix(name, ":radix=auto"))
        name = automatic = g_strdup_printf(":radix=%d", ucc_automatic_radix(call->ranks, job->ppn));
    const LibraryAlgorithm *algorithm =
        library_algorithm_named(job->library, call->collective, bare);
    return algorithm ? library_algorithm_spec(algorithm, name) : NULL;
}

/* Nodes are taken to be full. To the library, a node's ranks and the leaders have no hierarchy. */
static char *resolve_inner(const LibraryJob *job, const LibraryCall *call,
                           const LibraryInnerCall *inner)
{
    LibraryJob flat = *job;
    LibraryCall inner_call = *call;
    inner_call.collective = inner->collective;
    inner_call.count *= inner->all_blocks ? call->ranks : 1;
    if (inner->group != GROUP_ALL) {
        flat.ppn = 1;
        inner_call.ranks = inner->group == GROUP_NODE ? MIN(job->ppn, call->ranks)
                                                      : (call->ranks - 1) / job->ppn + 1;
    }
    return library_resolve(&flat, &inner_call, NULL);
}

static char *with_inner_calls(const LibraryJob *job, const LibraryCall *call,
                              const LibraryAlgorithm *algorithm, const char *spec)
{
    g_autofree char *outer = library_algorithm_spec(algorithm, spec);
    if (!outer)
        return NULL;
    g_autoptr(GString) text = g_string_new(outer);
    for (const LibraryInnerCall *inner = algorithm->inner; inner->collective; inner++) {
        g_autofree char *inner_spec = resolve_inner(job, call, inner);
        if (!inner_spec)
            return NULL;
        spec_append_inner(text, inner->key ? inner->key : inner->collective, inner_spec);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

static char *resolve_algorithm(const LibraryJob *job, const LibraryCall *call,
                               const LibraryAlgorithm *algorithm, const char *spec)
{
    if (!algorithm)
        return NULL;
    const LibraryRedirect *redirect = library_algorithm_redirect(algorithm, call, job->ppn, spec);
    if (!redirect) {
        int radix = g_str_equal(call->collective, "bcast") ? job->bcast_radix : 0;
        g_autofree char *shared = library_algorithm_with_shared(algorithm, spec, radix);
        return with_inner_calls(job, call, algorithm, shared);
    }
    if (g_str_equal(redirect->instead, TABLE_LIBRARY_DEFAULT))
        return library_resolve(job, call, TABLE_LIBRARY_DEFAULT);
    if (g_str_has_prefix(redirect->instead, LIBRARY_ACTS_AS))
        return redirect->instead[1] ? g_strdup(redirect->instead + 1) : NULL;
    algorithm = library_algorithm_named(job->library, call->collective, redirect->instead);
    return resolve_algorithm(job, call, algorithm, spec);
}

char *library_resolve(const LibraryJob *job, const LibraryCall *call, const char *algorithm)
{
    /* UCC hands users' operations back to the MPI library above it. */
    if (job->library->family == LIBRARY_UCC && !call->commutative)
        return NULL;
    if (!algorithm && job->ask)
        algorithm = job->ask(call, job->data);
    g_autofree char *built_in = NULL;
    if (!algorithm || g_str_equal(algorithm, TABLE_LIBRARY_DEFAULT))
        algorithm = built_in = default_choice(job, call);
    if (!algorithm)
        return NULL;
    return resolve_algorithm(
        job, call, library_algorithm_for(job->library, call->collective, algorithm), algorithm);
}

static const char *ask_table(const LibraryCall *call, gconstpointer data)
{
    const TableRow *row = table_find_row(data, call->collective, call->ranks, call->element_bytes);
    if (!row || row->rules->len == 0)
        return NULL;
    const TableRule *rule = table_row_find_rule(row, call->count * call->element_bytes);
    return !call->commutative && rule->ordered_algorithm ? rule->ordered_algorithm
                                                         : rule->algorithm;
}

/* The radix of the table's knomial broadcasts, if they agree on one. */
static int table_bcast_radix(const Library *library, const Table *table)
{
    int radix = 0;
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        for (guint j = 0; g_str_equal(row->collective, "bcast") && j < row->rules->len; j++) {
            const char *spec = ((const TableRule *)row->rules->pdata[j])->algorithm;
            int value = (int)library_shared_value(library, "bcast", spec);
            if (radix && value && radix != value)
                return 0;
            radix = MAX(radix, value);
        }
    }
    return radix;
}

LibraryJob library_job_for_table(const Library *library, const Table *table)
{
    gint64 ppn = 1;
    JsonObject *settings = table->source ? json_need_object(table->source, "settings", NULL) : NULL;
    if (!settings || !json_need_int(settings, "ppn", 1, G_MAXINT, &ppn, NULL))
        ppn = 1;
    return (LibraryJob){library, ask_table, table, table_bcast_radix(library, table), (int)ppn};
}
