#include "models/support/error.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/machine_options.h"
#include "sim/cli/options/measured_options.h"
#include "sim/support/note.h"
#include "sim/sweep/result_keys.h"
#include "sim/sweep/timing.h"
#include "sim/tools/calibrate/comparison.h"
#include "sim/tools/calibrate/misfit.h"

static void add_machine(JsonObject *row, const Pool *pool, const Case *call)
{
    result_add_nodes(row, pool_setup(pool), call);
    json_object_set_string_member(row, "engine", engine_names[pool_setup(pool)->engine]);
    /* The row has its own ppn and placement, which were measured and not set. */
    JsonObject *settings = pool_settings(pool, call->mapping);
    json_object_remove_member(settings, "ppn");
    json_object_remove_member(settings, "placement");
    json_object_set_object_member(row, "settings", settings);
}

static gboolean compare(const GArray *measured, Pool *pool, JsonArray *rows, GError **error)
{
    g_autoptr(GArray) cases = measured_cases_calls(measured);
    g_autoptr(GArray) timings = timing_run(pool, cases, 0, error);
    if (!timings)
        return FALSE;
    g_autoptr(GArray) seconds = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0, next = 0; i < measured->len; i++) {
        const MeasuredCase *entry = &g_array_index(measured, MeasuredCase, i);
        TimeReply timing = entry->call.algorithm ? g_array_index(timings, TimeReply, next++)
                                                 : (TimeReply){.status = TIMING_NOT_APPLICABLE};
        if (timing.status == TIMING_FAILED)
            return fail_simulation(error, "%s:%d: %s", entry->measured->path, entry->measured->line,
                                   timing.note);
        double simulated = timing.status == TIMING_OK ? timing.time_us * 1e-6 : -1;
        g_array_append_val(seconds, simulated);
        JsonObject *row = comparison_add_case(rows, entry, simulated);
        json_object_set_string_member(row, "status", timing_status_names[timing.status]);
        result_add_statistics(row, "", &timing);
        if (output_format() != FORMAT_TABLE)
            add_machine(row, pool, &entry->call);
        comparison_add_conditions(row, entry, output_format() == FORMAT_TABLE);
    }
    misfit_warn(measured, seconds);
    return TRUE;
}

/* --ppn, --hostfile and --placement beat what the rows say. */
static gboolean impose_nodes(MachineOptions *machine, GArray *calls, GError **error)
{
    /* Only the placement is wanted, and the setup of this engine needs no fit. */
    g_autoptr(Setup) setup = machine_options_setup(machine, ENGINE_SMPI, error);
    guint overruled = 0;
    for (guint i = 0; setup && i < calls->len; i++) {
        MeasuredCall *call = &g_array_index(calls, MeasuredCall, i), said = *call;
        if (machine->ppn || machine->hostfile)
            call->ranks_per_node = setup_ranks_per_node(setup, machine->mapping);
        if (machine->placement)
            call->placement = placement_names[machine->mapping.placement];
        overruled += (said.ranks_per_node && MIN(said.ranks_per_node, said.ranks) !=
                                                 MIN(call->ranks_per_node, said.ranks)) ||
                     (said.placement && !g_str_equal(said.placement, call->placement));
    }
    if (overruled > 0)
        note("warning: %u of %u rows were measured at another ppn or placement than the options "
             "give, and are simulated as the options say; --select ppn=N keeps the rows of one ppn",
             overruled, calls->len);
    return setup != NULL;
}

static gboolean validate(GOptionContext *context, GStrv *argv, GError **error)
{
    MachineOptions machine = {0};
    MeasuredOptions options = {.only_calls = TRUE};
    g_autoptr(Measurements) measurements = measurements_new();
    Engine engine;
    measured_options_add(&options, context);
    machine_options_add_timed(&machine, context);
    output_add_option(context);
    if (!command_parse(context, argv, 1, -1, error) ||
        !machine_options_timed_engine(&machine, &engine, error))
        return FALSE;
    options.ppn = machine.ppn;
    options.placement = machine.placement;
    if (!measured_options_read(&options, *argv, FALSE, measurements, error))
        return FALSE;
    if (measurements->calls->len == 0 && options.selections)
        return fail_input(error, "no measurement is selected that is of a collective and ok");
    if (measurements->calls->len == 0)
        return fail_input(
            error,
            "there are no timings of collectives: give the output of OSU's or Intel's, or a table "
            "with the columns collective, algorithm, ranks, bytes and time_us");
    if (!impose_nodes(&machine, measurements->calls, error))
        return FALSE;
    g_autoptr(GArray) measured = measured_options_cases(&options, measurements, error);
    if (!measured)
        return FALSE;
    measured_options_show_warnings(measurements);
    g_autoptr(JsonArray) rows = json_array_new();
    machine.fullest_ppn = machine.hostfile ? 0 : measured_cases_largest_ppn(measured);
    g_autoptr(Pool) pool = machine_options_start(&machine, engine, error);
    return pool && compare(measured, pool, rows, error) && measured_options_print(rows, error);
}

const Command validate_command = {
    "validate", "MEASUREMENTS...", "Simulate measured collectives, and show the error of each",
    "collsim validate measured.csv --platform cluster.xml --library openmpi-4.1", validate};
