#include "sim/tools/tune/measured.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/lists.h"
#include "models/support/units.h"
#include "sim/case/measured_call.h"
#include "sim/support/names.h"
#include "sim/support/note.h"
#include "sim/tools/calibrate/measured_library.h"

static gboolean convert(const MeasuredCall *row, CaseType type, Measurement *measured,
                        GError **error)
{
    Case *call = &measured->call;
    int engine = names_find("engine", row->engine, engine_names, NULL);
    *measured = (Measurement){.time_us = units_microseconds(row->seconds),
                              .engine = engine < 0 ? "measured" : engine_names[engine],
                              .ppn = row->ranks_per_node,
                              .placement = row->placement,
                              .conditions = row->conditions,
                              .row = *row};
    if (!measured_call_shape(row, &type, call, error))
        return FALSE;
    call->root = 0;
    call->algorithm = measured_call_algorithm(row, call->collective, &measured->default_of, error);
    return call->algorithm && (measured->time_us > 0 || call->ranks == 1 || call->count == 0 ||
                               fail_input(error, "a time must be above zero"));
}

static gboolean check_engine(const Measurement *first, const Measurement *other, GError **error)
{
    return g_str_equal(first->engine, other->engine) ||
           fail_input(error, "%s times cannot be compared with the %s ones before them",
                      other->engine, first->engine);
}

GArray *measured_read(char *const *paths, const MeasurementOptions *options, CaseType type,
                      GError **error)
{
    g_autoptr(Measurements) files = measurements_new();
    for (; *paths; paths++) {
        guint before = files->calls->len;
        if (!measurements_read(files, *paths, options, error))
            return NULL;
        if (files->calls->len == before)
            note("note: %s has no %stimes of collectives", *paths,
                 options->selections ? "selected " : "");
    }
    for (guint i = 0; i < files->warnings->len; i++)
        note("warning: %s", (const char *)files->warnings->pdata[i]);
    g_autoptr(GArray) measurements = g_array_new(FALSE, FALSE, sizeof(Measurement));
    g_array_set_size(measurements, files->calls->len);
    Measurement *all = (Measurement *)measurements->data;
    for (guint i = 0; i < measurements->len; i++) {
        const MeasuredCall *row = &g_array_index(files->calls, MeasuredCall, i);
        if (!convert(row, type, &all[i], error) || !check_engine(all, &all[i], error)) {
            measured_call_locate(row, error);
            return NULL;
        }
    }
    return g_steal_pointer(&measurements);
}

gboolean measured_check_alike(const GArray *measurements, const Library *given, GError **error)
{
    g_autoptr(GHashTable) first_of_kind = g_hash_table_new(NULL, NULL);
    const char *library = NULL;
    for (guint i = 0; i < measurements->len; i++) {
        const Measurement *each = &g_array_index(measurements, Measurement, i);
        if (library && each->default_of && each->default_of != library)
            return fail_input(error, "the measurements hold the defaults of both %s and %s",
                              library, each->default_of);
        library = library ? library : each->default_of;
        gpointer kind =
            GINT_TO_POINTER(each->call.ranks * COLL_N_COLLECTIVES + each->call.collective);
        const char *before = g_hash_table_lookup(first_of_kind, kind);
        if (before && before != each->conditions)
            return fail_input(error,
                              "the times of %s on %d ranks come from unlike runs (%s; %s); choose "
                              "one with --select",
                              coll_collectives[each->call.collective].name, each->call.ranks,
                              before, each->conditions);
        g_hash_table_insert(first_of_kind, kind, (gpointer)each->conditions);
    }
    for (guint i = 0; i < measurements->len; i++)
        if (!measured_library_check_for_table(&g_array_index(measurements, Measurement, i).row,
                                              given, error))
            return FALSE;
    return TRUE;
}

static const char *placement_of(const Measurement *measured)
{
    return measured->placement ? measured->placement : placement_names[PLACEMENT_BLOCK];
}

gboolean measured_record_nodes(const GArray *measurements, JsonObject *source, GError **error)
{
    const Measurement *all = (const Measurement *)measurements->data, *spread = NULL;
    int ppn = 0;
    gboolean in_place = TRUE;
    for (guint i = 0; i < measurements->len; i++) {
        ppn = MAX(ppn, all[i].ppn);
        in_place &= all[i].call.in_place;
    }
    if (in_place)
        json_object_set_boolean_member(source, "in_place", TRUE);
    if (ppn == 0)
        return TRUE;
    /* Ranks that do not fill one node lie alike at any higher ppn, and in any placement. */
    for (const Measurement *each = all; each < all + measurements->len; each++) {
        if (MAX(each->ppn, 1) < MIN(ppn, each->call.ranks))
            return fail_input(error,
                              "a table holds for one number of ranks a node, but the times come "
                              "from several (ppn=%d; ppn=%d); choose one with --ppn or --select",
                              MAX(each->ppn, 1), ppn);
        if (ppn == 1 || each->call.ranks <= ppn)
            continue;
        if (spread && !g_str_equal(placement_of(spread), placement_of(each)))
            return fail_input(
                error,
                "a table holds for one placement, but the times come from several "
                "(placement=%s; placement=%s); choose one with --placement or --select",
                placement_of(spread), placement_of(each));
        spread = each;
    }
    JsonObject *settings = json_object_new();
    json_object_set_int_member(settings, "ppn", ppn);
    json_object_set_string_member(settings, "placement", placement_of(spread ? spread : all));
    json_object_set_object_member(source, "settings", settings);
    return TRUE;
}

static int compare_calls(const Case *a, const Case *b)
{
    const int orders[] = {COMPARE(a->collective, b->collective), COMPARE(a->type, b->type),
                          strcmp(a->algorithm, b->algorithm), COMPARE(a->ranks, b->ranks)};
    for (guint i = 0; i < G_N_ELEMENTS(orders); i++) {
        if (orders[i])
            return orders[i];
    }
    return COMPARE(a->count, b->count);
}

static int compare_measurements(gconstpointer one, gconstpointer other)
{
    const Measurement *a = one, *b = other;
    int order = compare_calls(&a->call, &b->call);
    return order ? order : COMPARE(a->time_us, b->time_us);
}

static void add_to_subject(TuneSubject *subject, const Measurement *measured, GStrvBuilder *names)
{
    guint before = subject->measured->len;
    const char *algorithm = measured->call.algorithm;
    if ((before == 0 ||
         g_array_index(subject->measured, Measurement, before - 1).call.algorithm != algorithm))
        g_strv_builder_add(names, algorithm);
    g_array_append_val(subject->measured, *measured);
    list_insert(subject->ranks, measured->call.ranks);
    list_insert(subject->counts, measured->call.count);
}

void measured_group(GArray *measurements, GArray *subjects)
{
    g_array_sort(measurements, compare_measurements);
    const Measurement *all = (const Measurement *)measurements->data;
    for (guint first = 0; first < measurements->len;) {
        TuneSubject subject = {.collective = all[first].call.collective,
                               .type = all[first].call.type,
                               .ranks = g_array_new(FALSE, FALSE, sizeof(gint64)),
                               .counts = g_array_new(FALSE, FALSE, sizeof(gint64)),
                               .measured = g_array_new(FALSE, FALSE, sizeof(Measurement))};
        g_autoptr(GStrvBuilder) names = g_strv_builder_new();
        while (first < measurements->len && all[first].call.collective == subject.collective &&
               all[first].call.type == subject.type) {
            guint end = first;
            while (end < measurements->len && compare_calls(&all[end].call, &all[first].call) == 0)
                end++;
            Measurement median = all[first];
            median.time_us =
                (all[(first + end - 1) / 2].time_us + all[(first + end) / 2].time_us) / 2;
            add_to_subject(&subject, &median, names);
            first = end;
        }
        subject.only = g_strv_builder_end(names);
        g_array_append_val(subjects, subject);
    }
}
