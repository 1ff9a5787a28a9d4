#define _GNU_SOURCE /* Open MPI's own headers need it */
#include <ompi_config.h>

#include <ompi/mca/pml/pml.h>
#include <ompi/request/request.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/openmpi/call_log.h"

enum { MAX_OPERATIONS = 1 << 16 };

static mca_pml_base_module_t real_pml;
static ompi_request_fns_t real_requests;
static FILE *out;
static char *text;
static size_t text_length;
static MPI_Request pending[MAX_OPERATIONS];
static int operations, wildcards, reduced;

/* Reductions in a row count as one, however they are cut. */
static void log_reductions(void)
{
    if (reduced > 0)
        fprintf(out, " +%d", reduced);
    reduced = 0;
}

static void begun(MPI_Request request)
{
    if (operations == MAX_OPERATIONS)
        abort();
    if (!request)
        fprintf(out, " W%d", operations);
    pending[operations++] = request;
}

static void log_send(size_t count, MPI_Datatype type, int to, mca_pml_base_send_mode_t mode,
                     MPI_Request request)
{
    int bytes;
    MPI_Type_size(type, &bytes);
    log_reductions();
    fprintf(out, " %c%d:%zu", mode == MCA_PML_BASE_SEND_SYNCHRONOUS ? 'Y' : 'S', to,
            count * (size_t)bytes);
    begun(request);
}

/* The linear barrier posts wildcards for ranks 1, 2, ..., which ours names. */
static void log_recv(int from, MPI_Request request)
{
    log_reductions();
    fprintf(out, " R%d", from == MPI_ANY_SOURCE ? ++wildcards : from);
    begun(request);
}

/* Sends that finish at once share one handle, so a handle stands for its oldest operation. */
static void log_wait(size_t count, const MPI_Request *requests)
{
    const char *separator = " W";
    char *claimed = calloc(count + 1, 1);
    for (int operation = 0; operation < operations; operation++) {
        for (size_t i = 0; i < count && pending[operation]; i++) {
            if (claimed[i] || requests[i] != pending[operation])
                continue;
            log_reductions();
            fprintf(out, "%s%d", separator, operation);
            separator = ",";
            claimed[i] = 1;
            pending[operation] = NULL;
        }
    }
    free(claimed);
}

static int on_send(const void *buffer, size_t count, MPI_Datatype type, int to, int tag,
                   mca_pml_base_send_mode_t mode, MPI_Comm comm)
{
    log_send(count, type, to, mode, NULL);
    return real_pml.pml_send(buffer, count, type, to, tag, mode, comm);
}

static int on_recv(void *buffer, size_t count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                   MPI_Status *status)
{
    log_recv(from, NULL);
    return real_pml.pml_recv(buffer, count, type, from, tag, comm, status);
}

/* A persistent request counts as started when it is made. */
#define SEND_HOOK(call)                                                                            \
    static int on_##call(const void *buffer, size_t count, MPI_Datatype type, int to, int tag,     \
                         mca_pml_base_send_mode_t mode, MPI_Comm comm, MPI_Request *request)       \
    {                                                                                              \
        int result = real_pml.pml_##call(buffer, count, type, to, tag, mode, comm, request);       \
        log_send(count, type, to, mode, *request);                                                 \
        return result;                                                                             \
    }
#define RECV_HOOK(call)                                                                            \
    static int on_##call(void *buffer, size_t count, MPI_Datatype type, int from, int tag,         \
                         MPI_Comm comm, MPI_Request *request)                                      \
    {                                                                                              \
        int result = real_pml.pml_##call(buffer, count, type, from, tag, comm, request);           \
        log_recv(from, *request);                                                                  \
        return result;                                                                             \
    }
SEND_HOOK(isend)
SEND_HOOK(isend_init)
RECV_HOOK(irecv)
RECV_HOOK(irecv_init)

static int on_wait(MPI_Request *request, MPI_Status *status)
{
    log_wait(1, request);
    return real_requests.req_wait(request, status);
}

static int on_wait_all(size_t count, MPI_Request *requests, MPI_Status *statuses)
{
    log_wait(count, requests);
    return real_requests.req_wait_all(count, requests, statuses);
}

void call_log_reduce(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)type;
    reduced += *count;
}

void call_log_start(void)
{
    out = open_memstream(&text, &text_length);
    operations = wildcards = 0;
    real_pml = mca_pml;
    real_requests = ompi_request_functions;
    mca_pml.pml_send = on_send;
    mca_pml.pml_recv = on_recv;
    mca_pml.pml_isend = on_isend;
    mca_pml.pml_irecv = on_irecv;
    mca_pml.pml_isend_init = on_isend_init;
    mca_pml.pml_irecv_init = on_irecv_init;
    ompi_request_functions.req_wait = on_wait;
    ompi_request_functions.req_wait_all = on_wait_all;
}

char *call_log_stop(void)
{
    mca_pml = real_pml;
    ompi_request_functions = real_requests;
    log_reductions();
    fclose(out);
    return text;
}
