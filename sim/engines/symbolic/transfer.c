#include "sim/engines/symbolic/transfer.h"

#include <string.h>

#include "sim/engines/symbolic/schedule.h"

static guint *messages_of_rank;

void transfer_begin(void)
{
    messages_of_rank = region_take_zeroed(checker.call->ranks * sizeof *messages_of_rank);
}

guint transfer_busiest(void)
{
    guint most = 0;
    for (int rank = 0; rank < checker.call->ranks; rank++)
        most = MAX(most, messages_of_rank[rank]);
    return most;
}

static Access access_of(const Request *request)
{
    return (Access){.verb = request->kind == REQUEST_RECEIVE ? "receives into" : "sends",
                    .site = request->site,
                    .address = request->buffer,
                    .count = request->count,
                    .type = request->type};
}

static void post_send(Transfer *send)
{
    const Request *request = &send->request;
    Access access = access_of(request);
    access_require(&access);
    access_read(&access, request);
    send->payload = symbolic_payload_read(&access);
    if (symbolic_payload_has(send->payload, CONTENT_OWN)) {
        gint64 bytes = access.end - access.start;
        send->payload->own_bytes =
            memcpy(region_take(bytes), (char *)access.address + access.type->offset, bytes);
    }
    if ((symbolic_payload_has(send->payload, CONTENT_UNWRITTEN) ||
         symbolic_payload_has(send->payload, CONTENT_UNDEFINED)) &&
        request->peer != request->owner && checker.call->collective != COLL_BARRIER &&
        (access.type == checker.type || !type_has_gaps(checker.type)))
        CHECKER_FIND(WARNING_UNWRITTEN_SENT, "at %s sends %s, not all of which was ever written",
                     checker_site(request->site), access_describe(&access));
    if (!request->is_blocking)
        access_claim(&send->claim, &access);
}

/* Only the data that arrives must fit, so a window that is too wide is judged at the end. */
static void post_receive(Transfer *receive)
{
    Access access = access_of(&receive->request);
    access_locate(&access);
    if (access.block)
        access_claim(&receive->claim, &access);
}

void transfer_post(Request *request)
{
    Transfer *transfer = (Transfer *)request;
    transfer->claim.link = NULL;
    transfer->claim.touched = G_MAXINT64;
    transfer->payload = NULL;
    transfer->answer = NULL;
    transfer->past =
        checker.call->collective == COLL_BARRIER ? causal_past_copy(request->owner) : NULL;
    messages_of_rank[request->owner] += request->peer != request->owner;
    if (request->count > 0 && request->kind == REQUEST_RECEIVE)
        post_receive(transfer);
    else if (request->count > 0)
        post_send(transfer);
    schedule_posted(request);
}

void transfer_match(Request *send, Request *receive)
{
    if (send->kind == REQUEST_SYNCHRONOUS_SEND)
        ((Transfer *)send)->answer = ((Transfer *)receive)->past;
    schedule_matched(send, receive);
}

/* What a matched receive really writes. */
static Access delivery_of(const Request *receive)
{
    Access access = access_of(receive);
    access.count = receive->partner->count;
    access.type = receive->partner->type;
    return access;
}

static gint64 delivered_span(const Request *receive)
{
    const Request *send = receive->partner;
    return send->count == 0 ? 0 : (gint64)(send->count - 1) * send->type->extent + send->type->size;
}

static void deliver_real_bytes(const SymbolicPayload *payload, const Access *access)
{
    for (const Extent *piece = payload->pieces; piece < payload->pieces + payload->length;
         piece++) {
        char *to = (char *)access->address + piece->start;
        gint64 bytes = piece->end - piece->start;
        if (piece->content.kind == CONTENT_OWN)
            memcpy(to, payload->own_bytes + piece->start - access->type->offset, bytes);
        else if (piece->content.kind == CONTENT_ZERO)
            memset(to, 0, bytes);
    }
}

static void deliver(const Request *receive, Transfer *send)
{
    MPI_Datatype sent = send->request.type;
    if (sent != receive->type && (type_has_gaps(sent) || type_has_gaps(receive->type)))
        CHECKER_STOP(FINDING_UNDECIDED, "at %s receives %s as %s, which has another layout",
                     checker_site(receive->site), sent->name, receive->type->name);
    Access access = delivery_of(receive);
    access_require(&access);
    if (send->request.owner == receive->owner) {
        Access source = access_of(&send->request);
        if (access_locate(&source))
            access_check_overlap(&source, &access, "a message to itself");
    }
    access_write(&access, receive);
    symbolic_payload_write(send->payload, &access);
    if (access.block->backed)
        deliver_real_bytes(send->payload, &access);
    if (send->payload->own_bytes)
        region_give(send->payload->own_bytes, access.end - access.start);
    symbolic_payload_free(send->payload);
}

/* For a receive whose message was shorter than its window. */
static void check_window(const Transfer *receive)
{
    const Request *request = &receive->request;
    Access window = access_of(request);
    gboolean touched = receive->claim.touched != G_MAXINT64;
    if (touched && receive->claim.touched - receive->claim.start < delivered_span(request))
        return;
    if (!access_locate(&window) || touched)
        CHECKER_FIND(WARNING_WIDE_RECEIVE,
                     "at %s posts a receive for %s, %s; the %" G_GINT64_FORMAT
                     " bytes that came fit",
                     checker_site(request->site), access_describe(&window),
                     touched ? "part of which is in other use" : "which is more than there is",
                     request_bytes(request->partner));
}

static void retire_receive(Transfer *receive)
{
    const Request *request = &receive->request;
    Transfer *send = (Transfer *)request->partner;
    if (receive->claim.touched != G_MAXINT64)
        access_check_touched(&receive->claim, delivered_span(request));
    if (send->payload)
        deliver(request, send);
    if (request_bytes(request) > request_bytes(&send->request))
        check_window(receive);
    if (send->past)
        causal_past_learn(request->owner, send->past);
}

void transfer_retire(Request **requests, int count)
{
    for (int i = 0; i < count; i++) {
        Transfer *transfer = (Transfer *)requests[i];
        access_unclaim(&transfer->claim);
        if (requests[i]->kind == REQUEST_RECEIVE)
            retire_receive(transfer);
        else if (transfer->answer)
            causal_past_learn(requests[i]->owner, transfer->answer);
    }
}

static void check_leftover(Request *request, void *unused G_GNUC_UNUSED)
{
    gboolean receives = request->kind == REQUEST_RECEIVE;
    const Claim *claim = &((Transfer *)request)->claim;
    if (!(request->state & REQUEST_RETIRED)) {
        const char *peer =
            request->peer == MPI_ANY_SOURCE ? "any rank" : region_printf("rank %d", request->peer);
        FINDINGS_ADD(checker.findings, FAULT_LEAK,
                     "rank %d returned without waiting for its %s %s, posted at %s", request->owner,
                     receives ? "receive from" : "send to", peer, checker_site(request->site));
        if (receives && request->partner && claim->link)
            access_check_touched(claim, delivered_span(request));
    } else if (!(request->state & REQUEST_MATCHED)) {
        FINDINGS_ADD(checker.findings, FAULT_LEAK,
                     "rank %d never received the message with tag %d that rank %d sent at %s",
                     request->peer, request->tag, request->owner, checker_site(request->site));
    }
}

void transfer_check_leftovers(void)
{
    runtime_foreach_request(check_leftover, NULL);
}
