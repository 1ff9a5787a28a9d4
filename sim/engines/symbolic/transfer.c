#include "sim/engines/symbolic/transfer.h"

#include <string.h>

#include "sim/engines/symbolic/budget.h"
#include "sim/engines/symbolic/schedule.h"
#include "sim/findings/tags.h"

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

guint transfer_messages(int rank)
{
    return messages_of_rank[rank];
}

static Access access_of(const Request *request)
{
    return (Access){.verb = request->kind == REQUEST_RECEIVE ? "receives into" : "sends",
                    .site = request->site,
                    .address = request->buffer,
                    .type = request->type,
                    .bytes = request_bytes(request)};
}

static void read_real_piece(char *piece, gint64 packed, gint64 bytes, void *stream)
{
    memcpy((char *)stream + packed, piece, bytes);
}

static void read_real_bytes(SymbolicPayload *payload, const Access *access)
{
    payload->own_bytes = region_take(access->bytes);
    for (const Extent *piece = payload->pieces; piece < payload->pieces + payload->length; piece++)
        if (piece->content.kind == CONTENT_OWN)
            datatype_foreach_piece(access->type, access->address, piece->start, piece->end,
                                   read_real_piece, payload->own_bytes);
}

static void post_send(Transfer *send)
{
    const Request *request = &send->request;
    Access access = access_of(request);
    access_require(&access);
    access_read(&access, request);
    send->payload = symbolic_payload_read(&access);
    if (symbolic_payload_has(send->payload, CONTENT_OWN))
        read_real_bytes(send->payload, &access);
    if ((symbolic_payload_has(send->payload, CONTENT_UNWRITTEN) ||
         symbolic_payload_has(send->payload, CONTENT_UNDEFINED)) &&
        request->peer != request->owner && checker.call->collective != COLL_BARRIER &&
        (!access.type->map->is_dense || checker.type->map->is_dense))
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
    if (G_UNLIKELY(request->tag > TAG_PORTABLE) && !request_is_internal(request))
        tags_judge(checker.findings, checker.call, request->owner, checker_site(request->site),
                   request->tag);
    if (request->kind != REQUEST_RECEIVE)
        budget_spend(COST_OF_MESSAGE);
    if (request_bytes(request) > 0 && request->kind == REQUEST_RECEIVE)
        post_receive(transfer);
    else if (request_bytes(request) > 0)
        post_send(transfer);
    schedule_posted(request);
}

void transfer_match(Request *send, Request *receive)
{
    if (send->kind == REQUEST_SYNCHRONOUS_SEND)
        ((Transfer *)send)->answer = ((Transfer *)receive)->past;
    schedule_matched(send, receive);
}

/* A send whose request is freed may read its buffer until its receive is complete. */
void transfer_detach(Request *request, gboolean is_free)
{
    if (is_free || schedule_buffers(request) ||
        (request->state & REQUEST_MATCHED && !request->partner))
        access_unclaim(&((Transfer *)request)->claim);
}

void transfer_check_freed_sends(int rank)
{
    for (BufferRole role = 0; role < N_BUFFERS; role++) {
        const Block *buffer = memory_buffer(rank, role);
        for (const Claim *claim = buffer ? buffer->sends.first : NULL; claim; claim = claim->next)
            if (claimant(claim)->state & REQUEST_RETIRED)
                CHECKER_FIND(FAULT_BUFFER_RACE,
                             "returns while its send to rank %d, posted at %s, may still read the "
                             "caller's buffer; MPI_Request_free does not complete it",
                             claimant(claim)->peer, checker_site(claimant(claim)->site));
    }
}

/* From the first byte of a receive's window to the last that its message reaches. */
static gint64 delivered_span(const Request *receive)
{
    gint64 bytes = request_bytes(receive->partner);
    return bytes == 0 ? 0
                      : datatype_span(receive->type, 0, bytes).high -
                            datatype_span(receive->type, 0, request_bytes(receive)).low;
}

/* Zeros if there is no `stream`. */
static void write_real_piece(char *piece, gint64 packed, gint64 bytes, void *stream)
{
    if (memory_is_backed(piece) && stream)
        memcpy(piece, (char *)stream + packed, bytes);
    else if (memory_is_backed(piece))
        memset(piece, 0, bytes);
}

static void write_real_bytes(const SymbolicPayload *payload, const Access *access)
{
    for (const Extent *piece = payload->pieces; piece < payload->pieces + payload->length; piece++)
        if (piece->content.kind == CONTENT_OWN || piece->content.kind == CONTENT_ZERO)
            datatype_foreach_piece(access->type, access->address, piece->start, piece->end,
                                   write_real_piece,
                                   piece->content.kind == CONTENT_OWN ? payload->own_bytes : NULL);
}

static void check_signature(const Request *receive, const Request *send)
{
    SignatureDifference difference;
    if (send->type != receive->type &&
        datatype_signatures_differ(send->type, receive->type, request_bytes(send), &difference))
        CHECKER_FIND(
            FAULT_TYPE_MISMATCH,
            "at %s receives as %s what rank %d sent at %s as %s, from byte %" G_GINT64_FORMAT
            " of the message on",
            checker_site(receive->site), difference.other->name, send->owner,
            checker_site(send->site), difference.one->name, difference.at);
}

static void deliver(const Request *receive, Transfer *send)
{
    check_signature(receive, &send->request);
    Access access = access_of(receive);
    access.bytes = request_bytes(&send->request);
    access_require(&access);
    if (send->request.owner == receive->owner) {
        Access source = access_of(&send->request);
        if (access_locate(&source))
            access_check_overlap(&source, &access, "a message to itself");
    }
    access_write(&access, receive);
    symbolic_payload_write(send->payload, &access);
    if (access.block->backed || access.is_scattered)
        write_real_bytes(send->payload, &access);
    if (send->payload->own_bytes)
        region_give(send->payload->own_bytes, access.bytes);
    symbolic_payload_free(send->payload);
}

/* For a receive whose message was shorter than its window. */
static void check_window(const Transfer *receive)
{
    const Request *request = &receive->request;
    if (request_is_internal(request)) {
        CHECKER_FIND(FAULT_TYPE_MISMATCH,
                     "at %s calls a collective in which it expects %" G_GINT64_FORMAT
                     " bytes from rank %d, which sends %" G_GINT64_FORMAT,
                     checker_site(request->site), request_bytes(request), request->peer,
                     request_bytes(request->partner));
        return;
    }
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
    if (send->request.state & REQUEST_RETIRED) {
        send->claim.touch_site = NULL; /* its owner's stack is out of reach */
        access_unclaim(&send->claim);
    }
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
