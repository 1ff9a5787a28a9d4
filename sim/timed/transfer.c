#include "sim/loggp/links.h"
#include "sim/timed/effects.h"

Network network;

static void open_fabric(Fabric *fabric, LoggpSharing sharing, int n_ports, const int *port_of)
{
    *fabric = (Fabric){.n_ports = n_ports, .port_of = port_of};
    if (sharing == LOGGP_SERIAL)
        fabric->serial = g_new0(SerialPort, n_ports);
    if (sharing == LOGGP_SHARED)
        fabric->shared = g_new0(SharedPort, n_ports);
}

void network_open(const LoggpRun *run, Pace pace)
{
    const LoggpModel *model = run->model;
    const int *node_of = loggp_run_shares_nodes(run) ? run->node_map->node_of : NULL;
    gboolean intra_node = node_of && model->intra_node.n_segments > 0;
    tariffs_open(model, intra_node ? node_of : NULL);
    effects_open(run);
    network.pace = pace;
    if (pace == PACE_UNCONTENDED)
        return;
    open_fabric(&network.fabrics[FALSE], model->inter_node.sharing,
                node_of ? run->node_map->nodes : run->ranks, node_of);
    if (intra_node)
        open_fabric(&network.fabrics[TRUE], model->intra_node.sharing, run->ranks, NULL);
}

void network_close(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(network.fabrics); i++) {
        Fabric *fabric = &network.fabrics[i];
        for (int port = 0; fabric->shared && port < fabric->n_ports; port++) {
            fair_share_clear(&fabric->shared[port].outgoing.share);
            fair_share_clear(&fabric->shared[port].incoming.share);
        }
        g_free(fabric->shared);
        g_free(fabric->serial);
    }
    effects_close();
    agenda_clear(&network.agenda);
    memset(&network, 0, sizeof network);
}

void network_sleep_until(Ticks time)
{
    if (time <= network.now)
        return;
    agenda_add(&network.agenda, time, (Event)runtime_rank() << EVENT_KIND_BITS | EVENT_WAKE);
    runtime_suspend();
}

void network_complete(TimedRequest *request, Ticks time)
{
    request->time = ticks_checked(time);
    if (network.pace == PACE_LOCKSTEP && time > network.now)
        schedule(time, EVENT_COMPLETE, request);
    else
        runtime_complete(&request->request);
}

static void depart(TimedRequest *send, const Tariff *tariff, Ticks time)
{
    if (tariff->sharing == LOGGP_SERIAL) {
        serial_depart(send, tariff, time);
        return;
    }
    if (!send->rendezvous)
        network_complete(send, time);
    Ticks idle_arrival = time + tariff->latency + tariff->transfer;
    if (tariff->sharing == LOGGP_SHARED)
        schedule(idle_arrival - tariff->occupancy, EVENT_JOIN, send);
    else
        arrive(send, idle_arrival);
}

void network_send(TimedRequest *send, const Tariff *tariff)
{
    if (tariff->sharing == LOGGP_SERIAL)
        serial_announce(send);
    if (!send->rendezvous)
        depart(send, tariff, send->time);
}

void network_match(TimedRequest *send, TimedRequest *receive)
{
    if (send->rendezvous) {
        const Tariff *tariff = tariff_of(&send->request);
        Ticks ready = rendezvous_departure(send, receive, tariff);
        depart(send, tariff, effects_take_turn(&send->request, tariff, ready));
    } else if (send->arrival != NOT_YET) {
        network_complete(receive, send->arrival);
    }
}

static void *subject_of(Event event)
{
    return GSIZE_TO_POINTER(event >> EVENT_KIND_BITS << EVENT_KIND_BITS);
}

static void handle(Event event)
{
    void *subject = subject_of(event);
    switch ((EventKind)(event - (guintptr)subject)) {
    case EVENT_WAKE:
        runtime_resume((int)(event >> EVENT_KIND_BITS));
        break;
    case EVENT_COMPLETE:
        runtime_complete(subject);
        break;
    case EVENT_INJECT:
        serial_on_inject(subject);
        break;
    case EVENT_FIRST_BYTE:
        serial_on_first_byte(subject);
        break;
    case EVENT_JOIN:
        shared_on_join(subject);
        break;
    case EVENT_ALARM:
        shared_on_alarm(subject);
        break;
    case EVENT_TWO_ALARMS:
        shared_on_two_alarms(subject);
        break;
    }
}

gboolean network_advance(void)
{
    const EventBatch *batch = agenda_take(&network.agenda);
    if (!batch)
        return FALSE;
    network.now = batch->time;
    for (int i = 0; i < batch->count; i++)
        handle(batch->events[i]);
    return TRUE;
}
