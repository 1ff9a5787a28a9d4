#include "sim/engines/smpi/pmpi/simulation.h"

#include <simgrid/actor.h>
#include <simgrid/barrier.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <xbt/config.h>

#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/settings.h"
#include "sim/engines/smpi/pmpi/node_resources.h"
#include "sim/engines/smpi/pmpi/one_queue.h"
#include "sim/engines/smpi/pmpi/simgrid_speed.h"
#include "sim/engines/smpi/resources/s4u.h"

enum {
    /* A guard page takes two of a process's 65,530 mappings. */
    MAX_GUARDED_RANKS = 16384,
    MAX_DEEP_RANKS = 1024,
    RANKS_NAMED_IN_DEADLOCK = 4
};

static Simulation *current;
static sg_bar_t everyone;

SimulatedRank *simulation_self(void)
{
    sg_actor_t actor = current ? sg_actor_self() : NULL;
    SimulatedRank *self = actor ? sg_actor_get_data(actor) : NULL;
    return self && self->running ? self : NULL;
}

void simulation_gather(void)
{
    sg_barrier_wait(everyone);
}

int simulation_note_result(SimulatedRank *self, const char *call, int code)
{
    if (code != MPI_SUCCESS && !current->failure) {
        char name[MPI_MAX_ERROR_STRING];
        int length;
        PMPI_Error_string(code, name, &length);
        current->error_class = code;
        current->failure = g_strdup_printf(
            "rank %d: %s failed with %.*s%s", self->rank, call, length, name,
            code == MPI_ERR_TRUNCATE ? ": the message is longer than the receive" : "");
    }
    return code;
}

void simulation_stop_endless(SimulatedRank *self, const char *evidence)
{
    if (!current->failure)
        current->failure =
            g_strdup_printf("rank %d seems to loop forever: %s", self->rank, evidence);
    self->last_call = "an endless loop";
    self->last_peer = -1;
    sg_actor_suspend(sg_actor_self());
}

SimulatedRank *simulation_enter(const char *call, int peer)
{
    SimulatedRank *self = simulation_self();
    g_assert(self);
    self->last_call = call;
    self->last_peer = peer;
    return self;
}

int simulation_leave(SimulatedRank *self, int code)
{
    const char *call = g_steal_pointer(&self->last_call);
    return simulation_note_result(self, call, code);
}

/* Outside smpirun MPI_COMM_WORLD is a placeholder, which takes any communicator's messages. */
static void make_world(SimulatedRank *self)
{
    /* Making one costs a broadcast, and with a node SMPI carries nothing for a built-in. */
    self->world = MPI_COMM_WORLD;
    if (current->has_node && !current->payload->loaded)
        return;
    MPI_Group group;
    PMPI_Comm_group(MPI_COMM_WORLD, &group);
    PMPI_Comm_create(MPI_COMM_WORLD, group, &self->world);
    PMPI_Comm_set_errhandler(self->world, MPI_ERRORS_RETURN);
}

static void run_rank(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv)
{
    int rank;
    PMPI_Init(NULL, NULL);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    SimulatedRank *self = &current->of_rank[rank];
    sg_actor_self_set_data(self);
    one_queue_open();
    make_world(self);
    simulation_gather();

    current->start = simgrid_get_clock();
    if (rank == 0 && (current->has_node || (current->payload && current->payload->loaded)))
        s4u_count_transfers(&current->transfers);
    self->running = TRUE;
    current->rank_main(rank, current->data);
    self->running = FALSE;
    self->finished = TRUE;
    current->end = self->end = simgrid_get_clock();
    /* SMPI looks up the sender of an eager message on arrival, so no rank may end early. */
    simulation_gather();
}

/* SMPI reads a rank from its actor's properties, which C can set only through a deployment. */
static void deploy(const Setup *setup)
{
    g_autoptr(CollNodeMap) nodes = setup_place(setup, current->ranks, current->mapping);
    g_autoptr(GString) text = g_string_new(SIMGRID_PROLOGUE "<platform version='4.1'>\n");
    for (int rank = 0; rank < current->ranks; rank++) {
        int node = nodes->node_of[current->is_backwards ? current->ranks - 1 - rank : rank];
        const PlatformHost *host = machine_host(node);
        current->of_rank[rank] = (SimulatedRank){
            current, rank, node, .host = sg_host_by_name(host->name), .rates = host->rates};
        g_autofree char *name = g_markup_escape_text(host->name, -1);
        g_string_append_printf(text,
                               "<actor host='%s' function='rank'><prop id='instance_id' "
                               "value='rank'/><prop id='rank' value='%d'/></actor>\n",
                               name, rank);
    }
    g_string_append(text, "</platform>\n");
    if (current->has_node)
        node_resources_add(current, nodes);
    g_autofree char *path = machine_text_as_file(text->str);
    SMPI_app_instance_register("rank", run_rank, current->ranks);
    simgrid_load_deployment(path);
}

static char *describe_deadlock(void)
{
    g_autoptr(GString) examples = g_string_new(NULL);
    int stuck = 0;
    for (int rank = 0; rank < current->ranks; rank++) {
        const SimulatedRank *each = &current->of_rank[rank];
        if (each->finished || stuck++ >= RANKS_NAMED_IN_DEADLOCK || !each->last_call)
            continue;
        g_string_append_printf(examples, "; rank %d waits in %s", rank, each->last_call);
        if (each->last_peer >= 0)
            g_string_append_printf(examples, " for rank %d", each->last_peer);
    }
    return stuck ? g_strdup_printf("deadlock: %d of %d ranks never return%s", stuck, current->ranks,
                                   examples->str)
                 : NULL;
}

static gboolean has_guard_pages(const Simulation *simulation)
{
    /* The node model has a daemon for a rank's core, and at most one more for its card. */
    return simulation->ranks <= MAX_GUARDED_RANKS / (simulation->has_node ? 2 : 1);
}

/* A stack without a guard page is cleared, and so takes its whole size. Users' code may keep whole
 * vectors on the stack; a built-in's frames are small. */
static int stack_kib(const Simulation *simulation, const Setup *setup)
{
    if (setup->module && has_guard_pages(simulation))
        return simulation->ranks <= MAX_DEEP_RANKS ? 8192 : 256;
    return simulation->payload ? 32 : 96;
}

void simulation_run(Simulation *simulation, const Setup *setup)
{
    current = simulation;
    simulation->of_rank = g_new(SimulatedRank, simulation->ranks);
    sg_cfg_set_int("contexts/stack-size", stack_kib(simulation, setup));
    if (!setup->module || !has_guard_pages(simulation))
        sg_cfg_set_int("contexts/guard-size", 0);
    /* Where time does not count, nothing is gained by SMPI's second queue for early departure. */
    if (!simulation->payload)
        sg_cfg_set_int(EARLY_DEPARTURE_KEY, 0);
    simgrid_speed_prepare_heap(simulation->ranks * (simulation->has_node ? 2 : 1));
    everyone = sg_barrier_init(simulation->ranks);
    deploy(setup);
    /* SimGrid logs a deadlock in its own terms; we report it ourselves. */
    xbt_log_control_set("ker_engine.app:file:/dev/null ker_engine.add:no");
    s4u_run();
    if (!simulation->failure)
        simulation->failure = describe_deadlock();
    simulation->bypassed_node =
        simulation->has_node && simulation->transfers > card_flows_arrived();
    current = NULL;
}
