#include "sim/engines/smpi/resources/s4u.h"

#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u.hpp>
#include <simgrid/version.h>
#include <smpi/smpi.h>

namespace s4u = simgrid::s4u;

void s4u_run(void)
{
    struct Deadlock {
    };
    s4u::Engine::on_deadlock_cb([] { throw Deadlock{}; });
    try {
        s4u::Engine::get_instance()->run();
    } catch (const Deadlock &) {
        return;
    }
}

sg_host_t s4u_add_host(const char *name, double speed)
{
    /* The platform's own zones are sealed. */
    static s4u::NetZone *zone;
    if (!zone) {
        /* SimGrid 4.0 offers in its place only a child of a zone that is not sealed. */
        G_GNUC_BEGIN_IGNORE_DEPRECATIONS
        zone = s4u::create_empty_zone("collsim zone");
        G_GNUC_END_IGNORE_DEPRECATIONS
        const s4u::NetZone *root = s4u::Engine::get_instance()->get_netzone_root();
        zone->get_impl()->set_cpu_pm_model(root->get_impl()->get_cpu_pm_model());
    }
#if SIMGRID_VERSION_MAJOR >= 4
    return zone->add_host(name, speed)->seal();
#else
    return zone->create_host(name, speed)->seal();
#endif
}

static sg_comm_t start(s4u::CommPtr comm, void (*arrived)(void *))
{
    comm->set_copy_data_callback([arrived](auto *, void *data, size_t) { arrived(data); });
    comm->start();
    return comm.detach(); /* only from the smart pointer: sg_comm_wait() drops the reference */
}

sg_comm_t s4u_put_async(sg_mailbox_t mailbox, gint64 bytes, double rate, void (*arrived)(void *),
                        void *data)
{
    return start(mailbox->put_init(data, bytes)->set_rate(rate), arrived);
}

sg_comm_t s4u_get_async(sg_mailbox_t mailbox, void (*arrived)(void *))
{
    static void *never_written;
    return start(mailbox->get_init()->set_dst_data(&never_written, sizeof never_written), arrived);
}

void s4u_count_transfers(gint64 *count)
{
    s4u::Link::on_communication_state_change_cb([count](auto &, auto) { ++*count; });
}

void s4u_set_overheads(double (*seconds)(OverheadKind kind, sg_host_t host, gint64 bytes))
{
    const auto charge = [seconds](SmpiOperation operation, OverheadKind kind) {
        smpi_register_op_cost_callback(operation, [=](size_t bytes, sg_host_t from, sg_host_t to) {
            return seconds(kind, kind == OVERHEAD_RECEIVE ? to : from, (gint64)bytes);
        });
    };
    charge(SmpiOperation::SEND, OVERHEAD_SEND);
    charge(SmpiOperation::ISEND, OVERHEAD_ISEND);
    charge(SmpiOperation::RECV, OVERHEAD_RECEIVE);
}
