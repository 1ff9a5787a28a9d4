/* From what a tuning file asks for to what the library runs. */
#include <string.h>

#include "models/library/facts/algorithm.h"
#include "models/library/facts/spec.h"
#include "models/support/units.h"
#include "models/table/agreement.h"

static char *resolve_flat(const LibraryJob *job, const LibraryCall *call, const char *algorithm);

static gboolean is_default(const char *algorithm)
{
    return !algorithm || g_str_equal(algorithm, TABLE_LIBRARY_DEFAULT);
}

static char *step_at(const char *text, gint64 bytes)
{
    g_auto(GStrv) steps = g_strsplit(text, " ", -1);
    const char *name = steps[0];
    for (char **step = steps + 1; *step; step++) {
        char *equals = strchr(*step, '=');
        gint64 min_bytes = 0;
        *equals = '\0';
        if (units_parse_size(*step, &min_bytes, NULL) && min_bytes <= bytes)
            name = equals + 1;
    }
    return g_strdup(name);
}

/* What one layer's `defaults` name for the call, or NULL. */
static char *default_name(const Library *library, const LibraryDefault *defaults,
                          const LibraryCall *call)
{
    for (const LibraryDefault *entry = defaults; entry && entry->collective; entry++) {
        if (!g_str_equal(entry->collective, call->collective) || library->version < entry->since ||
            (entry->max_ranks && call->ranks > entry->max_ranks) ||
            !library_condition_holds(entry->when, call, 0))
            continue;
        int band = 0;
        while (entry->bands[band + 1].steps && entry->bands[band + 1].min_ranks <= call->ranks)
            band++;
        return step_at(entry->bands[band].steps,
                       call->count * call->element_bytes * (entry->all_blocks ? call->ranks : 1));
    }
    return NULL;
}

/* The flat layer's choice before any redirect, as collsim text; NULL if collsim lacks it. */
static char *flat_default(const Library *library, const LibraryCall *call)
{
    g_autofree char *name = default_name(library, library_facts(library)->defaults, call);
    if (!name)
        return NULL;
    g_autofree char *bare = g_strndup(name, strcspn(name, ":")), *automatic = NULL;
    if (g_str_has_suffix(name, ":radix=auto"))
        automatic = g_strdup_printf(":radix=%d", ucc_automatic_radix(call->ranks, call->nodes.ppn));
    const LibraryAlgorithm *algorithm = library_algorithm_named(library, call->collective, bare);
    return algorithm ? library_algorithm_spec(algorithm, automatic ? automatic : name) : NULL;
}

static gint64 inner_count(const LibraryCall *call, const LibraryAlgorithm *outer,
                          const LibraryInnerCall *inner)
{
    gint64 segment = library_segment_elements(call, outer->segment);
    switch (inner->part) {
    case PART_ALL_BLOCKS:
        return call->count * call->ranks;
    case PART_NODE_BLOCKS:
        return call->count * call->nodes.ppn;
    case PART_SEGMENT:
        return segment;
    case PART_TAIL:
        return segment ? call->count % segment : 0;
    default:
        return call->count;
    }
}

/* The fullest node speaks for all. To the library, neither a node nor the leaders have levels. */
static LibraryCall inner_call(const LibraryCall *call, const LibraryAlgorithm *outer,
                              const LibraryInnerCall *inner)
{
    LibraryCall step = *call;
    step.collective = inner->collective;
    step.count = inner_count(call, outer, inner);
    if (inner->part == PART_ALL_AS_ONE) {
        step.element_bytes =
            (int)CLAMP(call->count * call->element_bytes * call->ranks, 1, G_MAXINT);
        step.count = 1;
    }
    if (inner->level != COMM_WHOLE) {
        step.level = inner->level;
        step.ranks = inner->level == COMM_NODE ? call->nodes.ppn : call->nodes.nodes;
        step.nodes = library_nodes(step.ranks, inner->level == COMM_NODE ? step.ranks : 1, FALSE);
    }
    return step;
}

/* A flat algorithm's calls on the whole communicator start again at the upper layer. */
static char *resolve_step(const LibraryJob *job, const LibraryCall *step,
                          const LibraryInnerCall *inner)
{
    if (inner->shared_buffers)
        return resolve_flat(&(LibraryJob){.library = job->library}, step, NULL);
    if (inner->nonblocking)
        return g_strdup(libnbc_choice(step));
    g_autofree char *spec = library_resolve(job, step, NULL);
    /* The same single swap, without a restriction that a group of another size would break. */
    gboolean swaps = inner->level != COMM_WHOLE && g_strcmp0(spec, "two_proc") == 0;
    return g_strdup(swaps ? "recursive_doubling" : spec);
}

static char *with_inner_calls(const LibraryJob *job, const LibraryCall *call,
                              const LibraryAlgorithm *algorithm, const char *spec)
{
    g_autofree char *outer = library_algorithm_spec(algorithm, spec);
    if (!outer)
        return NULL;
    g_autoptr(GString) text = g_string_new(outer);
    for (const LibraryInnerCall *inner = algorithm->inner; inner->collective; inner++) {
        LibraryCall step = inner_call(call, algorithm, inner);
        if (inner->level != COMM_WHOLE &&
            (step.ranks == 1 || (inner->part == PART_TAIL && step.count == 0)))
            continue;
        g_autofree char *inner_spec = resolve_step(job, &step, inner);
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
    const LibraryRedirect *redirect = library_algorithm_redirect(algorithm, call, spec);
    if (!redirect) {
        int radix = g_str_equal(call->collective, "bcast") ? job->bcast_radix : 0;
        g_autofree char *shared = library_algorithm_with_shared(algorithm, spec, radix);
        return with_inner_calls(job, call, algorithm, shared);
    }
    if (g_str_equal(redirect->instead, TABLE_LIBRARY_DEFAULT))
        return resolve_flat(job, call, NULL);
    if (g_str_has_prefix(redirect->instead, LIBRARY_ACTS_AS))
        return redirect->instead[1] ? g_strdup(redirect->instead + 1) : NULL;
    algorithm = library_algorithm_named(job->library, call->collective, redirect->instead);
    return resolve_algorithm(job, call, algorithm, spec);
}

static char *resolve_flat(const LibraryJob *job, const LibraryCall *call, const char *algorithm)
{
    g_autofree char *built_in = is_default(algorithm) ? flat_default(job->library, call) : NULL;
    algorithm = is_default(algorithm) ? built_in : algorithm;
    if (!algorithm)
        return NULL;
    return resolve_algorithm(
        job, call, library_algorithm_for(job->library, call->collective, algorithm), algorithm);
}

/* The composition that `algorithm` stands for, unless the flat layer has an algorithm like it. */
static const LibraryAlgorithm *as_composition(const Library *library, const LibraryCall *call,
                                              const char *algorithm)
{
    if (is_default(algorithm) || library_algorithm_for(library, call->collective, algorithm))
        return NULL;
    return library_composition_for(library, call->collective, algorithm);
}

/* A table may name a composition, which no rule of the flat layer can. */
static const char *ask_flat(const LibraryJob *job, const LibraryCall *call)
{
    const char *asked = job->ask ? job->ask(call, job->data) : NULL;
    return as_composition(job->library, call, asked) ? NULL : asked;
}

static const LibraryAlgorithm *default_composition(const Library *library, const LibraryCall *call)
{
    g_autofree char *name =
        default_name(library, library_facts(library)->composition_defaults, call);
    return name ? library_composition_named(library, call->collective, name) : NULL;
}

/* What each layer is asked for. The flat algorithm runs if the composition is NULL or steps aside.
 */
typedef struct {
    const LibraryAlgorithm *composition;
    const char *flat;
} Request;

static Request request_for(const LibraryJob *job, const LibraryCall *call, const char *algorithm)
{
    const Library *library = job->library;
    if (g_strcmp0(algorithm, LIBRARY_FLAT) == 0 || (!algorithm && call->level != COMM_WHOLE))
        return (Request){NULL, ask_flat(job, call)};
    if (!algorithm && job->ask_composition) {
        const char *name = job->ask_composition(call, job->data);
        return (Request){is_default(name)
                             ? default_composition(library, call)
                             : library_composition_named(library, call->collective, name),
                         ask_flat(job, call)};
    }
    if (!algorithm && job->ask)
        algorithm = job->ask(call, job->data);
    if (is_default(algorithm))
        return (Request){default_composition(library, call), NULL};
    const LibraryAlgorithm *composition = as_composition(library, call, algorithm);
    return (Request){composition, composition ? ask_flat(job, call) : algorithm};
}

static const LibraryAlgorithm *composition_that_runs(Request request, const LibraryCall *call)
{
    gboolean runs =
        request.composition && !library_algorithm_redirect(request.composition, call, "");
    return runs ? request.composition : NULL;
}

static LibraryCall with_nodes(const LibraryJob *job, const LibraryCall *call)
{
    LibraryCall placed = *call;
    if (!placed.nodes.nodes)
        placed.nodes = library_nodes(call->ranks, job->ppn, FALSE);
    return placed;
}

char *library_resolve(const LibraryJob *job, const LibraryCall *call, const char *algorithm)
{
    /* UCC hands users' operations back to the MPI library above it. */
    if (job->library->family == LIBRARY_UCC && !call->commutative)
        return NULL;
    char *fixed = default_name(job->library, library_facts(job->library)->fixed, call);
    if (fixed)
        return fixed;
    LibraryCall placed = with_nodes(job, call);
    Request request = request_for(job, &placed, algorithm);
    const LibraryAlgorithm *composition = composition_that_runs(request, &placed);
    if (!composition)
        return resolve_flat(job, &placed, request.flat);
    if (composition->equals)
        return with_inner_calls(job, &placed, composition, "");
    /* It is nothing but its one step. */
    LibraryCall step = inner_call(&placed, composition, composition->inner);
    return resolve_step(job, &step, composition->inner);
}

static char *v_left_out(const Library *library, const LibraryCall *call)
{
    if (library->family != LIBRARY_OPEN_MPI || library->version < 60 || library->flat ||
        table_rules_see_size(call->collective) || call->nodes.nodes == 1 || call->nodes.ppn == 1)
        return NULL;
    return g_strdup_printf("on several nodes, %s may give this %s to han, which is not simulated; "
                           "this is what runs without han",
                           library->title, call->collective);
}

char *library_left_out(const LibraryJob *job, const LibraryCall *call, const char *algorithm)
{
    LibraryCall placed = with_nodes(job, call);
    const LibraryAlgorithm *composition =
        composition_that_runs(request_for(job, &placed, algorithm), &placed);
    if (!composition)
        return v_left_out(job->library, &placed);
    gboolean shared = FALSE;
    for (const LibraryInnerCall *inner = composition->inner; inner->collective; inner++)
        shared |= inner->shared_buffers;
    const char *title = job->library->title;
    if (shared)
        return g_strdup_printf(
            "within a node, %s moves this %s through shared buffers; the messages that it sends in "
            "a communicator's first few calls stand for them",
            title, call->collective);
    if (placed.nodes.unequal)
        return g_strdup_printf("%s chooses the steps of this %s for each node's size; here all "
                               "nodes run those of the fullest",
                               title, call->collective);
    return NULL;
}
