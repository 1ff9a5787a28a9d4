#include "sim/engines/loggp/closed_form.h"

#define MICROSECONDS_PER_SECOND 1e6

static double message(const CollMachine *machine, double bytes)
{
    const LoggpModel *model = machine->data;
    return MICROSECONDS_PER_SECOND * loggp_message_time(model, &model->inter_node, bytes, FALSE);
}

static double gap(const CollMachine *machine, double bytes)
{
    const LoggpModel *model = machine->data;
    return MICROSECONDS_PER_SECOND * loggp_message_gap(&model->inter_node, bytes, FALSE);
}

static double fan_out_gap(const CollMachine *machine, double bytes)
{
    const LoggpModel *model = machine->data;
    return MICROSECONDS_PER_SECOND * loggp_sender_gap(&model->inter_node, bytes, FALSE);
}

CollMachine loggp_closed_form_machine(const LoggpModel *model)
{
    return (CollMachine){.message = message,
                         .gap = gap,
                         .fan_out_gap = fan_out_gap,
                         .reduce_per_byte = MICROSECONDS_PER_SECOND * model->reduce_per_byte,
                         .copy_per_byte = MICROSECONDS_PER_SECOND * model->copy_per_byte,
                         .data = model};
}
