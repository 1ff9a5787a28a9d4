#include "sim/tools/tune/space.h"

#include <math.h>
#include <string.h>

#include "sim/case/declaration.h"
#include "sim/case/formula.h"

/* Time is flat around the best segment size, so steps of four lose little. */
enum { SMALLEST_SEGMENT = 2048, SEGMENT_STEP = 4, LARGEST_NUMBER = 16 };

/* A pipeline pays for a tree's width on every segment, so only narrow trees are segmented. */
enum { LARGEST_SEGMENTED_NUMBER = 4 };

CollShape space_shape(const Space *space, int ranks, gint64 count)
{
    CollShape shape =
        case_shape(&(Case){.ranks = ranks, .count = count, .mapping.ppn = space->ppn});
    shape.element_bytes = space->element_bytes;
    return shape;
}

int space_job_parameter(const Space *space, const CollAlgorithm *algorithm)
{
    const char *name =
        space->library
            ? library_job_parameter(space->library, coll_collectives[space->collective].name,
                                    algorithm->name)
            : NULL;
    for (int i = 0; name && algorithm->params[i]; i++) {
        if (strcmp(algorithm->params[i]->name, name) == 0)
            return i;
    }
    return -1;
}

static void add_value(GArray *values, const CollParam *param, gint64 value)
{
    gboolean allowed =
        param->kind == COLL_PARAM_WORD || (value >= param->min && value <= param->max);
    if (allowed && value != g_array_index(values, gint64, 0))
        g_array_append_val(values, value);
}

/* The values that the search gives `param`, as gint64, the default first. */
static GArray *values_of(const Space *space, const CollChoice *preset, int param, int ranks)
{
    const CollParam *about = preset->algorithm->params[param];
    gint64 max_bytes =
        g_array_index(space->counts, gint64, space->counts->len - 1) * space->element_bytes;
    GArray *values = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_array_append_val(values, preset->values[param]);
    if (about->kind == COLL_PARAM_WORD) {
        for (gint64 word = 0; about->words[word]; word++)
            add_value(values, about, word);
    } else if (about->kind == COLL_PARAM_BYTES) {
        for (gint64 bytes = SMALLEST_SEGMENT; bytes < max_bytes; bytes *= SEGMENT_STEP)
            add_value(values, about, bytes);
    } else if (about->kind == COLL_PARAM_NUMBER) {
        add_value(values, about, 0);
        for (gint64 number = 1; number <= LARGEST_NUMBER && number / 2 < ranks; number *= 2)
            add_value(values, about, number);
    }
    /* A user's range may lie beside those, as 3..7 does. */
    if (!preset->algorithm->run && values->len <= 2) {
        add_value(values, about, about->min);
        add_value(values, about, about->max);
    }
    return values;
}

static void candidate_free(gpointer data)
{
    Candidate *candidate = data;
    if (candidate->choice)
        coll_choice_free(candidate->choice);
    g_free(candidate);
}

static gboolean has_text(gconstpointer candidate, gconstpointer text)
{
    return ((const Candidate *)candidate)->text == text;
}

static const gint64 *pinned_value(const Space *space, const CollAlgorithm *algorithm)
{
    return space->pinned ? g_hash_table_lookup(space->pinned, algorithm) : NULL;
}

gboolean space_library_offers(const Library *library, const CollChoice *choice)
{
    const char *collective = coll_collectives[choice->algorithm->collective].name;
    char text[COLL_MESSAGE_SIZE];
    coll_choice_format(choice, text);
    g_auto(GStrv) compositions = library_compositions(library, collective);
    return library_can_express(library, collective, text) ||
           g_strv_contains((const char *const *)compositions, text);
}

int space_find(const GPtrArray *candidates, const char *text)
{
    guint index = 0;
    return g_ptr_array_find_with_equal_func((GPtrArray *)candidates, text, has_text, &index)
               ? (int)index
               : -1;
}

/* Nothing says that a user's function keeps the order of its operands. */
static void add_loaded(const Space *space, const char *text, gint64 segment, GPtrArray *candidates)
{
    Candidate candidate = {.text = g_intern_string(text),
                           .kind = CANDIDATE_LOADED,
                           .segment = segment,
                           .ordered = !coll_collectives[space->collective].reduces};
    for (const char *at = text; *at; at++)
        candidate.changes += *at == '=';
    if (space_find(candidates, candidate.text) < 0)
        g_ptr_array_add(candidates, g_memdup2(&candidate, sizeof candidate));
}

static void add_built_in(const Space *space, const CollChoice *choice, gint64 segment,
                         GPtrArray *candidates)
{
    const char *collective = coll_collectives[space->collective].name;
    char text[COLL_MESSAGE_SIZE];
    coll_choice_format(choice, text);
    const gint64 *pinned = pinned_value(space, choice->algorithm);
    if ((pinned && *pinned != choice->values[space_job_parameter(space, choice->algorithm)]) ||
        space_find(candidates, g_intern_string(text)) >= 0 ||
        (space->library && !space_library_offers(space->library, choice)))
        return;
    Candidate *candidate = g_new(Candidate, 1);
    *candidate =
        (Candidate){.text = g_intern_string(text),
                    .choice = case_parse_algorithm(space->collective, text, NULL),
                    .segment = segment,
                    .ordered = !(coll_choice_restrictions(choice) & COLL_NEEDS_COMMUTATIVE)};
    /* Open MPI guards its safe algorithms itself, and their inner calls follow safe rules. */
    if (space->library && space->library->family == LIBRARY_OPEN_MPI)
        candidate->ordered =
            !(library_hazards(space->library, collective, text, 1) & HAZARD_NONCOMMUTATIVE);
    for (const char *at = text; *at; at++)
        candidate->changes += *at == ':';
    g_ptr_array_add(candidates, candidate);
}

static gboolean is_wide(const Space *space, const CollChoice *choice)
{
    for (int i = 0; choice->algorithm->params[i]; i++) {
        gboolean pinned = pinned_value(space, choice->algorithm) &&
                          i == space_job_parameter(space, choice->algorithm);
        if (choice->algorithm->params[i]->kind == COLL_PARAM_NUMBER && !pinned &&
            choice->values[i] > LARGEST_SEGMENTED_NUMBER)
            return TRUE;
    }
    return FALSE;
}

/* Adds the cross product of the values of `param` and of the parameters after it. */
static void add_variants(const Space *space, CollChoice choice, int param, gint64 segment,
                         int ranks, GPtrArray *candidates)
{
    const CollParam *about = choice.algorithm->params[param];
    if (!about && !choice.algorithm->run) {
        char text[COLL_MESSAGE_SIZE];
        coll_choice_format(&choice, text);
        add_loaded(space, text, segment, candidates);
        return;
    }
    if (!about) {
        if (!segment || !is_wide(space, &choice))
            add_built_in(space, &choice, segment, candidates);
        return;
    }
    g_autoptr(GArray) values = values_of(space, &choice, param, ranks);
    const gint64 *pinned = pinned_value(space, choice.algorithm);
    if (pinned && param == space_job_parameter(space, choice.algorithm)) {
        g_array_set_size(values, 0);
        g_array_append_val(values, *pinned);
    }
    for (guint i = 0; i < values->len; i++) {
        choice.values[param] = g_array_index(values, gint64, i);
        gboolean cuts = about->kind == COLL_PARAM_BYTES && i > 0;
        add_variants(space, choice, param + 1, cuts ? choice.values[param] : segment, ranks,
                     candidates);
    }
}

/* It runs its own collective again, among the leaders of the nodes. */
static gboolean is_two_level(const CollAlgorithm *algorithm)
{
    for (const CollParam *const *param = algorithm->params; *param; param++) {
        if ((*param)->kind == COLL_PARAM_ALGORITHM && (*param)->inner == algorithm->collective)
            return TRUE;
    }
    return FALSE;
}

/* The variants that can stand inside a composite, whose inner calls have rank counts of their own.
 */
static GPtrArray *inner_candidates(const Space *outer, CollCollective collective, int ranks)
{
    Space space = *outer;
    space.collective = collective;
    GPtrArray *candidates = g_ptr_array_new_with_free_func(candidate_free);
    for (const CollAlgorithm *const *entry = coll_catalog; *entry; entry++) {
        if ((*entry)->collective != collective || coll_is_composite(*entry) ||
            ((*entry)->restrictions & ~(unsigned)COLL_NEEDS_COMMUTATIVE))
            continue;
        g_autoptr(CollChoice) preset = case_parse_algorithm(collective, (*entry)->name, NULL);
        add_variants(&space, *preset, 0, 0, ranks, candidates);
    }
    return candidates;
}

/* Returns the segment size of the inner algorithm that it leaves in `choice`. */
static gint64 pick_inner(const Space *space, CollChoice *choice, int param, const GPtrArray *inner,
                         const CollShape *shape)
{
    gint64 segment = 0;
    double least = formula_time(choice, shape, space->machine);
    for (guint i = 0; i < inner->len; i++) {
        const Candidate *candidate = inner->pdata[i];
        CollChoice tried = *choice;
        tried.inner[param] = candidate->choice;
        double time = formula_time(&tried, shape, space->machine);
        if (time < 0.97 * least && space_covers(space, candidate, shape)) {
            *choice = tried;
            least = time;
            segment = candidate->segment;
        }
    }
    return segment;
}

/* The cross product of inner algorithms would dwarf the rest of the space. So a composite enters
 * with those that its closed form likes best, at every third sampled size. */
static void add_compositions(const Space *space, const CollChoice *preset, int ranks,
                             GPtrArray *candidates)
{
    const CollParam *const *params = preset->algorithm->params;
    GPtrArray *inner[COLL_MAX_PARAMS] = {0};
    for (int i = 0; params[i]; i++) {
        if (params[i]->kind == COLL_PARAM_ALGORITHM)
            inner[i] = inner_candidates(space, params[i]->inner, ranks);
    }
    for (int at = (int)space->counts->len - 1; at >= 0; at -= 3) {
        CollShape shape = space_shape(space, ranks, g_array_index(space->counts, gint64, at));
        CollChoice choice = *preset;
        gint64 segment = 0;
        for (int i = 0; params[i]; i++) {
            gint64 cut = inner[i] ? pick_inner(space, &choice, i, inner[i], &shape) : 0;
            segment = cut && (!segment || cut < segment) ? cut : segment;
        }
        add_built_in(space, &choice, segment, candidates);
    }
    for (int i = 0; params[i]; i++)
        g_clear_pointer(&inner[i], g_ptr_array_unref);
}

/* A bare name stands for all its variants, and a name with parameters for itself. */
static void add_named(const Space *space, const char *text, gboolean as_typed, int ranks,
                      GPtrArray *candidates)
{
    g_autoptr(CollChoice) choice = case_parse_algorithm(space->collective, text, NULL);
    if (!choice || (!space->only && space->ppn == 1 && is_two_level(choice->algorithm)))
        return;
    if (as_typed || space->default_parameters) {
        add_built_in(space, choice, 0, candidates);
        return;
    }
    add_variants(space, *choice, 0, 0, ranks, candidates);
    if (coll_is_composite(choice->algorithm) && space->machine && !space->library)
        add_compositions(space, choice, ranks, candidates);
}

static void add_function(const Space *space, const char *text, int ranks, GPtrArray *candidates)
{
    const CollAlgorithm *descriptor = loaded_descriptor(text);
    if (!descriptor || loaded_has_settings(text) || space->default_parameters) {
        add_loaded(space, text, 0, candidates);
        return;
    }
    g_autoptr(CollChoice) preset = loaded_parse(descriptor, text, NULL);
    add_variants(space, *preset, 0, 0, ranks, candidates);
}

static void add_default(GPtrArray *candidates)
{
    Candidate *candidate = g_new(Candidate, 1);
    *candidate = (Candidate){
        .text = g_intern_string(TABLE_LIBRARY_DEFAULT), .kind = CANDIDATE_DEFAULT, .ordered = TRUE};
    g_ptr_array_add(candidates, candidate);
}

GPtrArray *space_candidates(const Space *space, int ranks)
{
    const CollCollectiveInfo *info = &coll_collectives[space->collective];
    GPtrArray *candidates = g_ptr_array_new_with_free_func(candidate_free);
    if (space->library)
        add_default(candidates);
    if (space->only) {
        for (char **text = space->only; *text; text++)
            add_named(space, *text, !space->machine || strchr(*text, ':'), ranks, candidates);
    } else if (space->library) {
        g_auto(GStrv) offered = library_candidates(space->library, info->name);
        for (char **text = offered; *text; text++)
            add_named(space, *text, FALSE, ranks, candidates);
        g_auto(GStrv) compositions = library_compositions(space->library, info->name);
        for (char **text = compositions; *text && space->ppn > 1; text++)
            add_named(space, *text, TRUE, ranks, candidates);
    } else {
        for (const CollAlgorithm *const *entry = coll_catalog; *entry; entry++) {
            if ((*entry)->collective == space->collective)
                add_named(space, (*entry)->name, FALSE, ranks, candidates);
        }
    }
    for (guint i = 0; space->library && i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        candidate->hazards = library_hazards(space->library, info->name, candidate->text, ranks);
    }
    for (char **name = space->loaded; name && *name; name++)
        add_function(space, *name, ranks, candidates);
    return candidates;
}

gboolean space_covers(const Space *space, const Candidate *candidate, const CollShape *shape)
{
    gint64 bytes = shape->count * shape->element_bytes;
    if (!candidate->segment)
        return TRUE;
    if (bytes <= candidate->segment || bytes > candidate->segment * space->max_segments)
        return FALSE;
    if (!candidate->choice)
        return TRUE;
    CollChoice whole = *candidate->choice;
    for (int i = 0; whole.algorithm->params[i]; i++) {
        if (whole.algorithm->params[i]->kind == COLL_PARAM_BYTES)
            whole.values[i] = MIN(bytes, whole.algorithm->params[i]->max);
    }
    return coll_is_composite(whole.algorithm) ||
           formula_largest_message(&whole, shape) > (double)candidate->segment;
}

gboolean candidate_runs(const Candidate *candidate, int min_ranks, int max_ranks)
{
    /* Two neighbours differ in parity, and past 2 they are not both powers of two. */
    const int probes[] = {min_ranks, MIN(min_ranks + 1, max_ranks), MAX(max_ranks - 1, min_ranks),
                          max_ranks};
    for (guint i = 0; candidate->choice && i < G_N_ELEMENTS(probes); i++) {
        CollShape shape = {probes[i], 1, 1, true, .equal_blocks = true};
        if (coll_choice_unmet(candidate->choice, &shape))
            return FALSE;
    }
    return TRUE;
}

gboolean space_sees_size(const Space *space)
{
    return !space->library ||
           library_rules_see_size(space->library, coll_collectives[space->collective].name);
}
