/* A closed form is a function of the machine, so made-up machines reveal more than its time. */
#include "sim/case/formula.h"

static double one_step(const CollMachine *machine, double bytes)
{
    double *const *largest = machine->data;
    **largest = MAX(**largest, bytes);
    return 1;
}

static double no_step(G_GNUC_UNUSED const CollMachine *machine, G_GNUC_UNUSED double bytes)
{
    return 0;
}

static double count_steps(const CollChoice *choice, const CollShape *shape, double *largest)
{
    const CollMachine counter = {.message = one_step, .gap = one_step, .data = &largest};
    return formula_time(choice, shape, &counter);
}

double formula_messages(const CollChoice *choice, const CollShape *shape)
{
    double largest = 0;
    return shape->ranks * count_steps(choice, shape, &largest);
}

double formula_open_messages(const CollChoice *choice, const CollShape *shape)
{
    double largest = 0, *kept = &largest;
    const CollMachine counter = {.message = no_step, .gap = one_step, .data = &kept};
    return formula_time(choice, shape, &counter);
}

double formula_largest_message(const CollChoice *choice, const CollShape *shape)
{
    double largest = 0;
    count_steps(choice, shape, &largest);
    return largest;
}

double formula_time_in_cache(const CollChoice *choice, const Case *call, const ClosedForms *forms)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    gint64 buffer =
        case_bytes(call) * (info->send_per_rank || info->recv_per_rank ? call->ranks : 1);
    double share = node_cache_share(&forms->model.effects.memory, buffer,
                                    CLAMP(call->mapping.ppn, 1, call->ranks))
                       .time;
    CollMachine machine = forms->machine;
    machine.copy_per_byte *= share;
    machine.reduce_per_byte *= share;
    CollShape shape = case_shape(call);
    return formula_time(choice, &shape, &machine);
}
