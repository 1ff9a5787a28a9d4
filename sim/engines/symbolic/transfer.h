/* Messages: content is read when a send is posted and written when the receive is waited for. */
#pragma once

#include "sim/engines/symbolic/causal_past.h"
#include "sim/engines/symbolic/payload.h"

typedef struct {
    Request request;
    Claim claim;
    SymbolicPayload *payload; /* a send's content; NULL if it is empty */
    CausalPast *past;         /* barriers: what the owner knew when it posted */
    CausalPast *answer;       /* barriers: what a synchronous send learns from its receive */
} Transfer;
G_STATIC_ASSERT(offsetof(Transfer, claim) == sizeof(Request));

void transfer_begin(void);

/* The hooks of an Observer. */
void transfer_post(Request *request);
void transfer_match(Request *send, Request *receive);
void transfer_retire(Request **requests, int count);
void transfer_detach(Request *request, gboolean is_free);

/* The running rank has returned from a call. */
void transfer_check_freed_sends(int rank);

/* After a run in which every rank returned. */
void transfer_check_leftovers(void);

/* The messages that a rank has sent to and received from others, and the most of any rank. */
guint transfer_messages(int rank);
guint transfer_busiest(void);
