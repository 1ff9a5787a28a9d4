#include "sim/case/circumstances.h"

const CircumstanceInfo circumstances[N_CIRCUMSTANCES] = {
    [CIRCUMSTANCE_LAYOUTS] = {"layouts", "layouts",
                              (const char *const[]){"same", "spaced-send", "spaced-receive",
                                                    "spaced-ranks", "grouped-send",
                                                    "grouped-receive", "grouped-ranks", NULL}},
    [CIRCUMSTANCE_IGNORED] = {"ignored", "ignored arguments",
                              (const char *const[]){"plain", "null", "nonsense", NULL}},
    [CIRCUMSTANCE_CALLS] = {"calls", "calls",
                            (const char *const[]){"single", "repeated", "varied", NULL}},
    [CIRCUMSTANCE_COMM] = {"comm", "communicator", (const char *const[]){"world", "other", NULL}},
};

enum { SPACED_TO_GROUPED = LAYOUTS_GROUPED_SEND - LAYOUTS_SPACED_SEND };

/* No segment of a power of two bytes holds a whole number of triples, or of odd blocks. */
static int group_of(const Case *call)
{
    if (call->count % 3 == 0)
        return 3;
    if (call->count * case_types[call->type].extent <= G_MAXINT)
        return (int)call->count;
    return call->count % 2 == 0 ? 2 : 1;
}

static unsigned layouts_values(const Case *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    if (!info->has_data || info->reduces || call->type == CASE_TYPE_PAIR)
        return 1;
    unsigned spaced = (call->ranks > 1) << LAYOUTS_SPACED_RANKS;
    /* In place, only a rooted collective still has both buffers, and then on different ranks. */
    if (info->has_send_type && (!call->in_place || (info->rooted && call->ranks > 1)))
        spaced |= 1U << LAYOUTS_SPACED_SEND | 1U << LAYOUTS_SPACED_RECEIVE;
    return 1 | spaced | (!info->has_displs && group_of(call) > 1 ? spaced << SPACED_TO_GROUPED : 0);
}

static unsigned ignored_values(const Case *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    gboolean off_root = info->rooted && info->has_in_place && call->ranks > 1;
    gboolean beside_in_place = call->in_place && info->has_send_type;
    return 1 | off_root << IGNORED_NULL |
           (beside_in_place || (off_root && info->has_send_type)) << IGNORED_NONSENSE;
}

unsigned circumstance_values(Circumstance which, const Case *call)
{
    switch (which) {
    case CIRCUMSTANCE_LAYOUTS:
        return layouts_values(call);
    case CIRCUMSTANCE_IGNORED:
        return ignored_values(call);
    case CIRCUMSTANCE_CALLS:
        return 1 | 1U << CALLS_REPEATED |
               coll_collectives[call->collective].has_data << CALLS_VARIED;
    default:
        return 1 | 1U << COMM_OTHER;
    }
}

void circumstances_trim(Case *call)
{
    for (Circumstance which = 0; which < N_CIRCUMSTANCES; which++)
        if (!(circumstance_values(which, call) >> call->circumstances[which] & 1))
            call->circumstances[which] = 0;
}

gboolean circumstances_are_plain(const Case *call)
{
    for (Circumstance which = 0; which < N_CIRCUMSTANCES; which++)
        if (call->circumstances[which] != 0)
            return FALSE;
    return TRUE;
}

gboolean circumstances_need_arguments(const Case *call)
{
    return call->loaded || call->circumstances[CIRCUMSTANCE_LAYOUTS] != LAYOUTS_SAME ||
           call->circumstances[CIRCUMSTANCE_IGNORED] != IGNORED_PLAIN;
}

gboolean circumstances_earlier_call(const Case *call, Case *earlier)
{
    *earlier = *call;
    earlier->circumstances[CIRCUMSTANCE_CALLS] = CALLS_SINGLE;
    if (call->circumstances[CIRCUMSTANCE_CALLS] == CALLS_VARIED) {
        earlier->count /= 2;
        earlier->root = coll_collectives[call->collective].rooted * (call->root + 1) % call->ranks;
        circumstances_trim(earlier);
    }
    return call->circumstances[CIRCUMSTANCE_CALLS] != CALLS_SINGLE;
}

gboolean circumstances_allow_lone_decline(const Case *call, gboolean in_earlier_call)
{
    return call->loaded &&
           (in_earlier_call || call->circumstances[CIRCUMSTANCE_CALLS] == CALLS_VARIED ||
            call->circumstances[CIRCUMSTANCE_LAYOUTS] != LAYOUTS_SAME);
}

gboolean circumstances_allow_giving_up(const Case *call)
{
    return call->loaded && call->circumstances[CIRCUMSTANCE_LAYOUTS] != LAYOUTS_SAME;
}

OtherType circumstances_other_type(const Case *call)
{
    OtherType other = {case_types[call->type], 1};
    int layouts = call->circumstances[CIRCUMSTANCE_LAYOUTS];
    int gap = MIN(other.element.size, (int)sizeof(double));
    if (layouts >= LAYOUTS_GROUPED_SEND) {
        other.group = group_of(call);
    } else if (layouts != LAYOUTS_SAME) {
        other.element.offset += gap;
        other.element.extent += 2 * gap;
    }
    return other;
}

gboolean circumstances_has_other_type(const Case *call, int rank, BufferRole role)
{
    int layouts = call->circumstances[CIRCUMSTANCE_LAYOUTS];
    switch (layouts >= LAYOUTS_GROUPED_SEND ? layouts - SPACED_TO_GROUPED : layouts) {
    case LAYOUTS_SPACED_SEND:
        return role == BUFFER_SEND;
    case LAYOUTS_SPACED_RECEIVE:
        return role == BUFFER_RECV;
    case LAYOUTS_SPACED_RANKS:
        return rank % 2 == 1;
    default:
        return FALSE;
    }
}
