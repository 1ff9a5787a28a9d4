#include "sim/tools/tune/subject.h"

#include "models/support/lists.h"

static void subject_clear(gpointer data)
{
    TuneSubject *subject = data;
    g_clear_pointer(&subject->ranks, g_array_unref);
    g_clear_pointer(&subject->counts, g_array_unref);
    g_clear_pointer(&subject->measured, g_array_unref);
    g_strfreev(subject->only);
    g_strfreev(subject->loaded);
}

GArray *subjects_new(void)
{
    GArray *subjects = g_array_new(FALSE, TRUE, sizeof(TuneSubject));
    g_array_set_clear_func(subjects, subject_clear);
    return subjects;
}

GArray *subject_counts(const TuneSubject *subject)
{
    GArray *listed = subject->counts;
    if (subject->measured || subject->only_listed)
        return g_array_ref(listed);
    GArray *coarse = g_array_copy(listed);
    for (gint64 power = 1; power < g_array_index(listed, gint64, listed->len - 1); power *= 2) {
        if (power > g_array_index(listed, gint64, 0))
            list_insert(coarse, power);
    }
    return coarse;
}

int subject_unit(const TuneSubject *subject)
{
    return subject->whole_nodes ? subject->ppn : 1;
}

/* An exact table follows small steps in the ranks, which an uncertain one would merge again. */
GArray *subject_spans(const TuneOptions *options, const TuneSubject *subject)
{
    static const SpanDensity by_ranks = {16, 2, FALSE}, by_nodes = {4, 1, FALSE};
    if (subject->measured || subject->only_listed)
        return spans_around(subject->ranks);
    SpanDensity density = subject_unit(subject) > 1 ? by_nodes : by_ranks;
    density.parts *= options->uncertainty > 0 ? 1 : 2;
    density.round_counts = options->uncertainty == 0;
    return spans_plan(subject->ranks, subject_unit(subject), density);
}

/* A listed rank count splits its span, so only one that is not sampled anyway is added. */
static gboolean list_ranks(const TuneOptions *options, TuneSubject *subject, int ranks)
{
    g_autoptr(GArray) spans = subject_spans(options, subject);
    for (guint i = 0; i < spans->len; i++)
        if (g_array_index(spans, RankSpan, i).sample == ranks)
            return FALSE;
    g_autoptr(GArray) shared = subject->ranks;
    subject->ranks = g_array_copy(shared);
    list_insert(subject->ranks, ranks);
    return TRUE;
}

static void sample_measured(const TuneOptions *options, TuneSubject *subject)
{
    g_autoptr(GArray) calls = corrections_calls(options->corrections, subject->collective);
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < calls->len; i++) {
        const Case *measured = &g_array_index(calls, Case, i);
        Case call = {.collective = subject->collective,
                     .ranks = measured->ranks,
                     .count = case_bytes(measured) / case_types[subject->type].size,
                     .type = subject->type,
                     .mapping.ppn = subject->ppn};
        if (corrections_same_call(measured, &call) && call.ranks % subject_unit(subject) == 0 &&
            list_spans(subject->ranks, call.ranks) && list_spans(subject->counts, call.count)) {
            list_insert(ranks, call.ranks);
            list_insert(subject->counts, call.count);
        }
    }
    for (gboolean added = TRUE; added;) {
        added = FALSE;
        for (guint i = 0; i < ranks->len; i++)
            added |= list_ranks(options, subject, (int)g_array_index(ranks, gint64, i));
    }
}

void tune_sample_measured(const TuneOptions *options, GArray *subjects)
{
    for (guint i = 0; i < subjects->len; i++)
        sample_measured(options, &g_array_index(subjects, TuneSubject, i));
}

/* The messages of a call, and a run's overhead. */
double subject_grid_work(const TuneSubject *subject, int ranks)
{
    const CollCollectiveInfo *info = &coll_collectives[subject->collective];
    double peers = info->send_per_rank || info->recv_per_rank ? ranks / 16.0 : 1;
    return 16 + ranks * MAX(peers, 1);
}

double subject_work(const TuneOptions *options, const TuneSubject *subject)
{
    g_autoptr(GArray) spans = subject_spans(options, subject);
    double work = 0;
    for (guint i = 0; i < spans->len; i++)
        work += subject_grid_work(subject, g_array_index(spans, RankSpan, i).sample);
    return work;
}

void subjects_record_ranges(const GArray *subjects, JsonObject *source)
{
    gint64 ranks[] = {G_MAXINT64, 0}, bytes[] = {G_MAXINT64, 0};
    for (guint i = 0; i < subjects->len; i++) {
        const TuneSubject *subject = &g_array_index(subjects, TuneSubject, i);
        const gint64 *listed = (gint64 *)subject->ranks->data,
                     *counts = (gint64 *)subject->counts->data;
        ranks[0] = MIN(ranks[0], listed[0]);
        ranks[1] = MAX(ranks[1], listed[subject->ranks->len - 1]);
        if (!coll_collectives[subject->collective].has_data)
            continue;
        bytes[0] = MIN(bytes[0], counts[0] * case_types[subject->type].size);
        bytes[1] = MAX(bytes[1], counts[subject->counts->len - 1] * case_types[subject->type].size);
    }
    json_object_set_int_member(source, "min_ranks", ranks[0]);
    json_object_set_int_member(source, "max_ranks", ranks[1]);
    const TuneSubject *any = &g_array_index(subjects, TuneSubject, 0);
    if (any->whole_nodes) {
        const gint64 *listed = (gint64 *)any->ranks->data;
        json_object_set_int_member(source, "min_nodes", listed[0] / any->ppn);
        json_object_set_int_member(source, "max_nodes", listed[any->ranks->len - 1] / any->ppn);
    }
    json_object_set_int_member(source, "min_bytes", MIN(bytes[0], bytes[1]));
    json_object_set_int_member(source, "max_bytes", bytes[1]);
}
