#include "sim/tools/calibrate/measured_cases.h"

#include <math.h>
#include <string.h>

#include "models/support/error.h"
#include "sim/case/formula.h"
#include "sim/case/measured_call.h"
#include "sim/decision/library_case.h"
#include "sim/support/names.h"
#include "sim/tools/calibrate/measured_library.h"

/* A call of many messages is long beside the barrier's skew, and averages its own noise. */
enum { REPEATS = 3, FEW_MESSAGES = 5000 };

/* Interned. NULL, and a reason in `unknown`, if it cannot be simulated. */
static const char *find_algorithm(const Case *call, const MeasuredCall *measured,
                                  const Library *library, GError **unknown)
{
    const char *owner = NULL;
    const char *text = measured_call_algorithm(measured, call->collective, &owner, unknown);
    if (!text)
        return NULL;
    if (owner)
        library = library_find(owner);
    LibraryJob job = {.library = library, .ppn = measured->ranks_per_node};
    const char *runs = library ? library_case_resolve(&job, call, text) : NULL;
    /* An algorithm that the library lacks was collsim's own, timed by collsim-bench. */
    if (runs || strcmp(text, TABLE_LIBRARY_DEFAULT) != 0)
        return runs ? runs : text;
    fail_input(unknown,
               library ? "collsim cannot simulate what '%s' runs here"
                       : "give --library to say whose choice '%s' is",
               measured->algorithm);
    return NULL;
}

static gboolean check_alike(const MeasuredCall *first, const MeasuredCall *other, GError **error)
{
    if (other->system != first->system)
        return fail_input(error,
                          "this is from %s and line %d from %s; choose one with --select "
                          "system=NAME",
                          other->system, first->line, first->system);
    return TRUE;
}

/* `doubt` is set where the simulated job may lie on its nodes otherwise than the measured one. */
static void place(MeasuredCase *entry, GError **doubt)
{
    const MeasuredCall *measured = entry->measured;
    int found = measured->placement
                    ? names_find("placement", measured->placement, placement_names, NULL)
                    : PLACEMENT_BLOCK;
    entry->call.mapping = (Mapping){MAX(measured->ranks_per_node, 1), MAX(found, 0)};
    if (found < 0)
        fail_input(doubt, "the placement '%s' is simulated as block", measured->placement);
    else if (!measured->ranks_per_node && g_str_equal(measured->engine, "native"))
        fail_input(doubt, "there is no column ppn, so one rank a node is assumed");
}

static double count_messages(const Case *call, TimingMethod method)
{
    g_autoptr(CollChoice) choice =
        call->algorithm ? case_parse_algorithm(call->collective, call->algorithm, NULL) : NULL;
    CollShape shape = case_shape(call);
    if (!choice || coll_choice_unmet(choice, &shape))
        return 0;
    double messages = formula_messages(choice, &shape);
    if (method == METHOD_NONE)
        return messages;
    return (1 + coll_collectives[call->collective].rooted) * messages +
           call->ranks * log2(call->ranks);
}

/* The library's own barrier, or the one that most libraries use. */
BenchmarkLoop measured_case_loop(const Case *call, TimingMethod method, const Library *library)
{
    if (method == METHOD_NONE || !call->algorithm)
        return (BenchmarkLoop){0};
    LibraryJob job = {.library = library};
    Case barrier = {COLL_BARRIER, .ranks = call->ranks, .mapping = call->mapping};
    const char *own = library ? library_case_resolve(&job, &barrier, TABLE_LIBRARY_DEFAULT) : NULL;
    return (BenchmarkLoop){method, own ? own : g_intern_static_string("bruck"),
                           count_messages(call, method) <= FEW_MESSAGES ? REPEATS : 1};
}

double measured_case_messages(const MeasuredCase *entry)
{
    return count_messages(&entry->call, entry->measured->method);
}

GArray *measured_cases_new(Measurements *measurements, const Library *library, GError **error)
{
    const MeasuredCall *all = (const MeasuredCall *)measurements->calls->data;
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(MeasuredCase));
    g_autoptr(GHashTable) warned = g_hash_table_new(NULL, NULL);
    for (const MeasuredCall *measured = all; measured < all + measurements->calls->len;
         measured++) {
        MeasuredCase entry = {.measured = measured};
        g_autoptr(GError) unknown = NULL, doubt = NULL;
        if (!check_alike(all, measured, error) ||
            !measured_call_shape(measured, NULL, &entry.call, error)) {
            measured_call_locate(measured, error);
            return NULL;
        }
        place(&entry, &doubt);
        if (doubt && g_hash_table_add(warned, (gpointer)g_intern_string(doubt->message)))
            measurements_warn(measurements, "%s:%d, and all rows like it: %s", measured->path,
                              measured->line, doubt->message);
        const Library *ran = library ? library : measured_library(measured);
        entry.call.algorithm = find_algorithm(&entry.call, measured, ran, &unknown);
        if (unknown && g_hash_table_add(warned, (gpointer)g_intern_string(unknown->message)))
            measurements_warn(measurements, "%s:%d: left out, with all rows like it: %s",
                              measured->path, measured->line, unknown->message);
        entry.call.loop = measured_case_loop(&entry.call, measured->method, ran);
        g_array_append_val(cases, entry);
    }
    return g_steal_pointer(&cases);
}

GArray *measured_cases_calls(const GArray *cases)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < cases->len; i++)
        if (g_array_index(cases, MeasuredCase, i).call.algorithm)
            g_array_append_val(calls, g_array_index(cases, MeasuredCase, i).call);
    return calls;
}

int measured_cases_largest_ppn(const GArray *cases)
{
    int ppn = 1;
    for (guint i = 0; i < cases->len; i++)
        ppn = MAX(ppn, g_array_index(cases, MeasuredCase, i).call.mapping.ppn);
    return ppn;
}
