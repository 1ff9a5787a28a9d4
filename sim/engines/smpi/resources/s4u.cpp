#include "sim/engines/smpi/resources/s4u.h"

#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u.hpp>

namespace s4u = simgrid::s4u;

sg_host_t s4u_add_host(const char *name, double speed)
{
    /* The platform's own zones are sealed. */
    static s4u::NetZone *zone;
    if (!zone) {
        zone = s4u::create_empty_zone("collsim zone");
        const s4u::NetZone *root = s4u::Engine::get_instance()->get_netzone_root();
        zone->get_impl()->set_cpu_pm_model(root->get_impl()->get_cpu_pm_model());
    }
    return zone->create_host(name, speed)->seal();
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
