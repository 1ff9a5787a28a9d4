#include "sim/engines/symbolic/statuses.h"

#include "sim/engines/symbolic/access.h"

enum { MOST_RANKS = 512, WATCHED_WORDS = 1 << 14, WORD = sizeof(int) };

/* Which words of a rank's stack its code has stored to, from the top down. */
typedef struct {
    guint8 stored[WATCHED_WORDS / 8];
    gsize deepest; /* no word from this one on is marked */
} StackMarks;

static struct {
    StackMarks *of_rank; /* NULL if the run does not watch */
    guintptr top;
    gboolean has_given;
    int reader;
    const void *read_site;
} watch;

gboolean statuses_begin(void)
{
    int ranks = checker.call->ranks;
    gboolean watches = checker.call->loaded && ranks <= MOST_RANKS;
    watch.of_rank = watches ? region_take_zeroed(ranks * sizeof(StackMarks)) : NULL;
    watch.has_given = FALSE;
    watch.read_site = NULL;
    return watches;
}

void statuses_enter(const void *frame)
{
    watch.top = (guintptr)frame;
    statuses_leave_frame(frame);
}

/* Beyond WATCHED_WORDS for any other address. */
static gsize word_at(const void *address)
{
    return (watch.top - 1 - (guintptr)address) / WORD;
}

void statuses_note_store(const void *address, size_t bytes)
{
    gsize word = word_at((const char *)address + bytes - 1);
    if (!watch.of_rank || bytes == 0 || word >= WATCHED_WORDS)
        return;
    StackMarks *marks = &watch.of_rank[runtime_rank()];
    for (gsize last = MIN(word_at(address), WATCHED_WORDS - 1); word <= last; word++)
        marks->stored[word / 8] |= 1U << word % 8;
    marks->deepest = MAX(marks->deepest, word);
}

void statuses_leave_frame(const void *frame)
{
    if (!watch.of_rank)
        return;
    StackMarks *marks = &watch.of_rank[runtime_rank()];
    for (gsize first = word_at((const char *)frame - 1); marks->deepest > first;) {
        gsize word = --marks->deepest;
        marks->stored[word / 8] &= ~(1U << word % 8);
    }
}

static gboolean was_never_set(const int *field)
{
    gsize word = word_at(field);
    if (word < WATCHED_WORDS)
        return !(watch.of_rank[runtime_rank()].stored[word / 8] >> word % 8 & 1);
    Access access = {.address = field, .type = MPI_BYTE, .bytes = WORD};
    if (!memory_is_managed(field) || !access_locate(&access) || !access.block->backed)
        return FALSE;
    const RangeMap *map = &access.block->map;
    return content_is_unwritten(&map->ranges[range_map_find(map, access.start)].content);
}

void statuses_prepare(MPI_Status *statuses, int count)
{
    watch.has_given = TRUE;
    for (int i = 0; i < count; i++)
        if (was_never_set(&statuses[i].MPI_ERROR))
            statuses[i].MPI_ERROR = STATUS_UNSET;
}

void statuses_note_load(const void *address, size_t bytes, const void *site)
{
    if (bytes == WORD && watch.has_given && !watch.read_site &&
        memcmp(address, &(int){STATUS_UNSET}, WORD) == 0) {
        watch.reader = runtime_rank();
        watch.read_site = site;
    }
}

void statuses_conclude(void)
{
    FindingKind kind =
        findings_trial_failed(checker.findings) ? FAULT_UNINITIALIZED : WARNING_UNSET_STATUS;
    if (watch.read_site)
        FINDINGS_ADD(checker.findings, kind,
                     "rank %d at %s reads a field of a status that MPI leaves unset: MPI_ERROR "
                     "after a call that succeeded, or the source or tag of a send",
                     watch.reader, checker_site(watch.read_site));
}
