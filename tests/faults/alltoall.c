/* An all-to-all with a window of exchanges in flight. See common.h. */
#include "common.h"

enum { NONE, READS_IGNORED_TYPE, LAST_SEND_FORGOTTEN, UNSCALED_AFTER_WINDOW, NO_STAGING };
enum { WINDOW = 4 };

static int alltoall(const void *send, int send_count, MPI_Datatype send_type, void *recv, int count,
                    Call call)
{
    const Call *c = &call;
    int send_size;
    if (send != MPI_IN_PLACE || c->fault == READS_IGNORED_TYPE)
        MPI_Type_size(send_type, &send_size);
    char *staged = NULL;
    if (send == MPI_IN_PLACE && c->fault != NO_STAGING) {
        staged = malloc((size_t)c->ranks * count * c->extent);
        for (long peer = 0; peer < c->ranks; peer++)
            copy(c, at(c, recv, peer * count), at(c, staged, peer * count), count);
    } else if (send != MPI_IN_PLACE && send_type != c->type) {
        Call sent = call_of(c->fault, send_type, c->op, c->comm);
        staged = malloc((size_t)c->ranks * count * c->extent);
        for (long peer = 0; peer < c->ranks; peer++)
            MPI_Sendrecv(at(&sent, send, peer * send_count), send_count, send_type, c->rank, 0,
                         at(c, staged, peer * count), count, c->type, c->rank, 0, c->comm,
                         MPI_STATUS_IGNORE);
    }
    const char *input = staged ? staged : send == MPI_IN_PLACE ? recv : send;

    MPI_Request *requests = NULL;
    for (int first = 0; first < c->ranks; first += WINDOW) {
        int posted = 0;
        long unit = c->fault == UNSCALED_AFTER_WINDOW && first > 0 ? 1 : c->extent;
        for (int step = first; step < first + WINDOW && step < c->ranks; step++) {
            int to = (c->rank + step) % c->ranks, from = (c->rank + c->ranks - step) % c->ranks;
            requests = realloc(requests, (posted + 2) * sizeof *requests);
            MPI_Irecv(at(c, recv, (long)from * count), count, c->type, from, 0, c->comm,
                      &requests[posted++]);
            MPI_Isend(input + unit * to * count, count, c->type, to, 0, c->comm,
                      &requests[posted++]);
        }
        int forgotten = c->fault == LAST_SEND_FORGOTTEN && !staged && posted > 2;
        MPI_Waitall(posted - forgotten, requests, MPI_STATUSES_IGNORE);
    }
    free(requests);
    free(staged);
    return MPI_SUCCESS;
}

#define VARIANT(name, fault)                                                                       \
    int name(const void *send, int send_count, MPI_Datatype send_type, void *recv, size_t count,   \
             MPI_Datatype type, MPI_Comm comm)                                                     \
    {                                                                                              \
        return alltoall(send, send_count, send_type, recv, (int)count,                             \
                        call_of(fault, type, MPI_SUM, comm));                                      \
    }

VARIANT(repaired, NONE)
VARIANT(reads_ignored_type, READS_IGNORED_TYPE)
VARIANT(last_send_forgotten, LAST_SEND_FORGOTTEN)
VARIANT(unscaled_after_window, UNSCALED_AFTER_WINDOW)
VARIANT(no_staging, NO_STAGING)
