#include "models/library/facts/algorithm.h"
#include "models/library/facts/faults.h"

const char *const library_names[] = {"openmpi-4.1", "openmpi-5.0", "openmpi-6.0", "mpich-4.0",
                                     "mpich-4.1",   "mpich-4.2",   "mpich-4.3",   "mpich-5.0",
                                     "ucc-1.8",     NULL};

/* clang-format off */
#define OPEN_MPI(series, number, seen) \
    {"openmpi-" series, "Open MPI " series, LIBRARY_OPEN_MPI, (number), (seen), FALSE}, \
    {"openmpi-" series "-tuned", "Open MPI " series, LIBRARY_OPEN_MPI, (number), (seen), TRUE}
#define MPICH(series, number, seen) \
    {"mpich-" series, "MPICH " series, LIBRARY_MPICH, (number), (seen), FALSE}, \
    {"mpich-" series "-flat", "MPICH " series, LIBRARY_MPICH, (number), (seen), TRUE}

static const Library libraries[] = {
    OPEN_MPI("4.1", 41, TRUE),
    OPEN_MPI("5.0", 50, TRUE),
    OPEN_MPI("6.0", 60, FALSE),
    MPICH("4.0", 40, TRUE),
    MPICH("4.1", 41, FALSE),
    MPICH("4.2", 42, FALSE),
    MPICH("4.3", 43, FALSE),
    MPICH("5.0", 50, TRUE),
    {"ucc-1.8", "UCC 1.8", LIBRARY_UCC, 18, TRUE, FALSE},
};
/* clang-format on */

/* A library's name, its series, and whatever tells the releases of one series apart. */
#define RELEASE                                                                                    \
    "^\\s*(?:(open[-_ ]?mpi|ompi)|(mpich)|ucc)[-_/@: "                                             \
    "]*v?(\\d{1,2})[._](\\d)(?:[-._a-z][-+.\\w]*)?\\s*$"

static const Library *find_release(const char *name)
{
    g_autoptr(GRegex) release = g_regex_new(RELEASE, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(release, name, 0, &match))
        return NULL;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    LibraryFamily family = *parts[1] ? LIBRARY_OPEN_MPI : *parts[2] ? LIBRARY_MPICH : LIBRARY_UCC;
    gint64 version = 10 * g_ascii_strtoll(parts[3], NULL, 10) + g_ascii_digit_value(*parts[4]);
    gboolean flat =
        g_regex_match_simple("[-_](tuned|flat)\\s*$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        if (libraries[i].family == family && libraries[i].version == version &&
            libraries[i].flat == flat)
            return &libraries[i];
    }
    return NULL;
}

const Library *library_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        if (g_strcmp0(libraries[i].name, name) == 0)
            return &libraries[i];
    }
    return name ? find_release(name) : NULL;
}

GStrv library_candidates(const Library *library, const char *collective)
{
    g_autoptr(GStrvBuilder) specs = g_strv_builder_new();
    const LibraryAlgorithm *algorithm = NULL;
    while ((algorithm = library_next_algorithm(library, collective, algorithm))) {
        if (algorithm->equals &&
            library_algorithm_for(library, collective, algorithm->equals) == algorithm)
            g_strv_builder_add(specs, algorithm->equals);
    }
    return g_strv_builder_end(specs);
}

GStrv library_compositions(const Library *library, const char *collective)
{
    g_autoptr(GStrvBuilder) specs = g_strv_builder_new();
    const LibraryAlgorithm *composition = NULL;
    while ((composition = library_next_composition(library, collective, composition))) {
        if (composition->equals &&
            library_composition_for(library, collective, composition->equals) == composition)
            g_strv_builder_add(specs, composition->equals);
    }
    return g_strv_builder_end(specs);
}

LibraryNodes library_nodes(int ranks, int ppn, gboolean cyclic)
{
    ppn = CLAMP(ppn, 1, ranks);
    int nodes = (ranks - 1) / ppn + 1, fullest = cyclic ? (ranks - 1) / nodes + 1 : ppn;
    return (LibraryNodes){nodes, fullest, ranks != nodes * fullest,
                          cyclic && nodes > 1 && fullest > 1};
}

gboolean library_can_express(const Library *library, const char *collective, const char *algorithm)
{
    return g_str_equal(algorithm, TABLE_LIBRARY_DEFAULT) ||
           library_algorithm_for(library, collective, algorithm);
}

const char *library_job_parameter(const Library *library, const char *collective,
                                  const char *algorithm)
{
    const LibraryAlgorithm *found = library_algorithm_for(library, collective, algorithm);
    for (int i = 0; found && found->params[i]; i++) {
        if (found->params[i]->per_job)
            return found->params[i]->name;
    }
    return NULL;
}

gboolean library_rules_see_size(const Library *library, const char *collective)
{
    return library_size_key(library, collective) != SIZE_UNUSABLE;
}

Hazards hazards_assumed(gboolean commutative, gboolean uniform_types)
{
    return (commutative ? HAZARD_NONCOMMUTATIVE : 0) | (uniform_types ? HAZARD_MIXED_TYPES : 0);
}

/* Only Open MPI reorders: MPICH's file carries guards, and UCC leaves users' operations to MPI. No
 * library's file can test datatypes. */
Hazards library_hazards(const Library *library, const char *collective, const char *algorithm,
                        int ranks)
{
    const LibraryFault *fault = library_fault(library, collective, algorithm);
    if (fault && !fault->under_assumption)
        return HAZARD_FAULT;
    const LibraryAlgorithm *found = library_algorithm_for(library, collective, algorithm);
    if (!found)
        return 0;
    gboolean mixed = found->uniform_from && ranks >= found->uniform_from;
    for (const LibraryParam *const *param = found->params; *param; param++)
        mixed |= (*param)->cuts_elements &&
                 library_algorithm_number(found, (*param)->key, algorithm, 0) > 0;
    return (found->reorders ? HAZARD_NONCOMMUTATIVE : 0) | (mixed ? HAZARD_MIXED_TYPES : 0);
}
