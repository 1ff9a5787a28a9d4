#include "models/library/rules/ucc_tune.h"

#include <string.h>

#include "models/library/facts/ucc.h"
#include "models/support/error.h"

/* One entry of TUNE. Each list is NULL where the entry does not restrict it. */
typedef struct {
    char *collectives, *sizes, *memory, *teams, *score, *algorithm;
} TuneEntry;

static gboolean parse_bound(const char *text, gboolean sizes, gint64 *value)
{
    const char *const units = "kmgt";
    char *end = NULL;
    *value = G_MAXINT64;
    if (sizes && g_ascii_strcasecmp(text, "inf") == 0)
        return TRUE;
    *value = g_ascii_strtoll(text, &end, 10);
    const char *unit = sizes && *end ? strchr(units, g_ascii_tolower(*end)) : NULL;
    for (const char *step = units; unit && step <= unit; step++)
        *value = MIN(*value, G_MAXINT64 / 1024) * (*value > 0 ? 1024 : 0);
    end += unit != NULL;
    return g_ascii_isdigit(*text) && (!*end || (sizes && g_ascii_strcasecmp(end, "b") == 0));
}

gboolean ucc_parse_range(const char *text, gboolean sizes, gint64 range[2])
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    return ends[0] && parse_bound(ends[0], sizes, &range[0]) &&
           parse_bound(ends[1] ? ends[1] : ends[0], sizes, &range[1]) && range[0] <= range[1];
}

static gint64 size_of(const Library *library, const LibraryCall *call)
{
    gboolean all = library_size_key(library, call->collective) == SIZE_OF_ALL_BLOCKS ||
                   g_str_equal(call->collective, "gather");
    return call->count * call->element_bytes * (all ? call->ranks : 1);
}

gint64 ucc_radix_for(const Library *library, const char *value, const LibraryCall *call)
{
    g_auto(GStrv) entries = g_strsplit(value, ",", -1);
    gint64 size = size_of(library, call), otherwise = 0, range[2];
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) fields = g_strsplit(*entry, ":", -1);
        guint length = g_strv_length(fields);
        gint64 radix = length ? g_ascii_strtoll(fields[length - 1], NULL, 10) : 0;
        if (length == 1)
            otherwise = radix;
        else if (length && (length == 2 || g_ascii_strcasecmp(fields[1], "host") == 0) &&
                 ucc_parse_range(fields[0], TRUE, range) && range[0] <= size && size <= range[1])
            return radix;
    }
    return otherwise;
}

static gboolean all_among(const char *list, const char *const *known)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++) {
        if (!g_strv_contains(known, *word))
            return FALSE;
    }
    return words[0] != NULL;
}

static gboolean lists(const char *list, const char *word)
{
    g_auto(GStrv) words = g_strsplit(list ? list : word, ",", -1);
    return g_strv_contains((const char *const *)words, word);
}

/* -1 if the list is malformed. A team size is in a range with both ends, a size without the last.
 */
static int in_ranges(const char *list, gboolean of_sizes, gint64 value)
{
    if (!list)
        return TRUE;
    g_auto(GStrv) ranges = g_strsplit(list, ",", -1);
    int inside = ranges[0] ? FALSE : -1;
    for (char **text = ranges; *text; text++) {
        gint64 range[2];
        if (!ucc_parse_range(*text, TRUE, range) || (of_sizes && range[0] == range[1]))
            return -1;
        inside |= range[0] <= value && value <= range[1] - of_sizes;
    }
    return inside;
}

/* Fields may come in any order. The entry points into them. */
static gboolean sort_fields(char **fields, TuneEntry *entry, GError **error)
{
    static const char *const collectives[] = {
        "allgather", "allgatherv", "allreduce",      "alltoall",        "alltoallv", "barrier",
        "bcast",     "fanin",      "fanout",         "gather",          "gatherv",   "reduce",
        "scatter",   "scatterv",   "reduce_scatter", "reduce_scatterv", NULL};
    static const char *const memory[] = {"host", "cuda",         "cuda_managed", "cudamanaged",
                                         "rocm", "rocm_managed", "rocmmanaged",  NULL};
    for (char **each = fields; *each; each++) {
        char *field = *each, **slot = &entry->sizes;
        if (*field == '[' && g_str_has_suffix(field, "]")) {
            field[strlen(field) - 1] = '\0';
            slot = &entry->teams;
        } else if (*field == '@') {
            slot = &entry->algorithm;
        } else if (all_among(field, collectives)) {
            slot = &entry->collectives;
        } else if (all_among(field, memory)) {
            slot = &entry->memory;
        } else if (g_str_equal(field, "inf") || (*field && !field[strspn(field, "0123456789")])) {
            slot = &entry->score;
        }
        field += slot == &entry->teams || slot == &entry->algorithm;
        if (*slot || ((slot == &entry->sizes || slot == &entry->teams) &&
                      in_ranges(field, slot == &entry->sizes, 0) < 0))
            return fail_input(error, "\"%.60s\" is no field that it can take", field);
        *slot = field;
    }
    return TRUE;
}

static gboolean check_algorithm(const Library *library, const TuneEntry *entry, GError **error)
{
    const LibraryAlgorithm *each = NULL;
    while (entry->algorithm && entry->collectives &&
           (each = library_next_algorithm(library, NULL, each))) {
        if (lists(entry->collectives, ucc_collective(each->collective)) &&
            (!library_rules_see_size(library, each->collective) ||
             !library_algorithm_named(library, each->collective, entry->algorithm)))
            return fail_input(error, "%s cannot be given the algorithm \"%.60s\"",
                              ucc_collective(each->collective), entry->algorithm);
    }
    return TRUE;
}

static gboolean words_meet(const char *list, const char *other)
{
    g_auto(GStrv) words = g_strsplit(list ? list : "", ",", -1);
    gboolean meet = !list;
    for (char **word = words; *word; word++)
        meet |= lists(other, *word);
    return meet;
}

static gboolean starts_inside(const char *list, const char *other, gboolean of_sizes)
{
    g_auto(GStrv) ranges = g_strsplit(list ? list : "0", ",", -1);
    gint64 range[2];
    for (char **text = ranges; *text; text++) {
        if (ucc_parse_range(*text, TRUE, range) && in_ranges(other, of_sizes, range[0]))
            return TRUE;
    }
    return FALSE;
}

static gboolean ranges_meet(const char *list, const char *other, gboolean of_sizes)
{
    return starts_inside(list, other, of_sizes) || starts_inside(other, list, of_sizes);
}

static gboolean check_overlap(const GArray *earlier, const TuneEntry *entry, GError **error)
{
    for (guint i = 0; entry->algorithm && i < earlier->len; i++) {
        const TuneEntry *other = &g_array_index(earlier, TuneEntry, i);
        if (other->algorithm && words_meet(entry->collectives, other->collectives) &&
            words_meet(entry->memory, other->memory) &&
            ranges_meet(entry->teams, other->teams, FALSE) &&
            ranges_meet(entry->sizes, other->sizes, TRUE))
            return fail_input(error, "entries %u and %u overlap", i + 1, earlier->len + 1);
    }
    return TRUE;
}

gboolean ucc_tune_choose(const Library *library, const char *tune, const LibraryCall *call,
                         UccChoice *choice, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(tune, -1);
    g_auto(GStrv) entries = g_strsplit(lower, "#", -1);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GArray) earlier = g_array_new(FALSE, FALSE, sizeof(TuneEntry));
    UccChoice found = {0};
    for (char **text = entries; *text; text++) {
        GStrv fields = g_strsplit(*text, ":", -1);
        g_ptr_array_add(texts, fields);
        TuneEntry entry = {0};
        if (!sort_fields(fields, &entry, error) || !check_algorithm(library, &entry, error) ||
            !check_overlap(earlier, &entry, error))
            return FALSE;
        g_array_append_val(earlier, entry);
        if (!call || !lists(entry.collectives, ucc_collective(call->collective)) ||
            !lists(entry.memory, "host") || !in_ranges(entry.teams, FALSE, call->ranks) ||
            !in_ranges(entry.sizes, TRUE, size_of(library, call)))
            continue;
        found.disabled |= entry.score && !entry.score[strspn(entry.score, "0")];
        if (entry.algorithm && !found.algorithm)
            found.algorithm = library_algorithm_named(library, call->collective, entry.algorithm);
    }
    *choice = found;
    return TRUE;
}
