#include "sim/engines/smpi/pmpi/one_queue.h"

#include <simgrid/actor.h>
#include <simgrid/mailbox.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xbt/config.h>

#include "sim/engines/machine/settings.h"

static gboolean *abandoned; /* shared with the worker; NULL if that failed */
static gint64 early_below;  /* 0 unless this is a try */

void one_queue_reset(void)
{
    if (!abandoned)
        abandoned = mmap(NULL, sizeof *abandoned, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (abandoned == MAP_FAILED)
        abandoned = NULL;
    else
        *abandoned = FALSE;
}

gboolean one_queue_was_abandoned(void)
{
    return abandoned && *abandoned;
}

void one_queue_try(gint64 largest_buffer)
{
    if (!abandoned || *abandoned || largest_buffer >= sg_cfg_get_int(EARLY_DEPARTURE_KEY))
        return;
    early_below = sg_cfg_get_int(EARLY_DEPARTURE_KEY);
    sg_cfg_set_int(EARLY_DEPARTURE_KEY, 0);
}

void one_queue_open(void)
{
    if (early_below == 0)
        return;
    g_autofree char *name = g_strdup_printf("SMPI-%ld", sg_actor_self_get_pid());
    sg_mailbox_set_receiver(name);
}

void one_queue_check_choice(void)
{
    if (early_below == 0)
        return;
    *abandoned = TRUE;
    _exit(0);
}

void one_queue_check_send(gint64 bytes, gboolean is_synchronous)
{
    if (is_synchronous || bytes >= early_below)
        one_queue_check_choice();
}
