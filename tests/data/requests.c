/* Broadcasts on two ranks that try the corners of MPI's requests, for tests/cli/test_requests.py.
 * One that finds MPI at fault returns an error. */
#include <limits.h>
#include <mpi.h>
#include <stdlib.h>

#define BCAST(name) int name(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
#define IGNORE MPI_STATUS_IGNORE

static int rank_in(MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static BCAST(plainly)
{
    return rank_in(comm) == root ? MPI_Send(buffer, count, type, !root, 0, comm)
                                 : MPI_Recv(buffer, count, type, root, 0, comm, IGNORE);
}

static MPI_Request start(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    MPI_Request request;
    if (rank_in(comm) == root)
        MPI_Isend(buffer, count, type, !root, 0, comm, &request);
    else
        MPI_Irecv(buffer, count, type, root, 0, comm, &request);
    return request;
}

#define PLAINLY plainly(buffer, count, type, root, comm)
#define START start(buffer, count, type, root, comm)

/* Work left undone. */

BCAST(forgets_its_send)
{
    MPI_Request request = START;
    return rank_in(comm) == root ? MPI_SUCCESS : MPI_Wait(&request, IGNORE);
}

BCAST(forgets_its_receive)
{
    MPI_Request request = START;
    return rank_in(comm) == root ? MPI_Wait(&request, IGNORE) : MPI_SUCCESS;
}

BCAST(leaves_a_wildcard)
{
    MPI_Request request;
    if (rank_in(comm) != root)
        MPI_Irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 9, comm, &request);
    return PLAINLY;
}

BCAST(leaves_a_message)
{
    if (rank_in(comm) == root)
        MPI_Send(NULL, 0, MPI_INT, !root, 9, comm);
    return PLAINLY;
}

BCAST(leaves_a_message_to_itself)
{
    if (rank_in(comm) != root)
        MPI_Send(NULL, 0, MPI_INT, !root, 9, comm);
    return PLAINLY;
}

BCAST(forgets_a_collective)
{
    MPI_Request request;
    return MPI_Ibcast(buffer, count, type, root, comm, &request);
}

BCAST(frees_its_receive)
{
    MPI_Request request = START;
    return MPI_Request_free(&request);
}

BCAST(tests_only_once)
{
    int flag;
    MPI_Request request = START;
    return MPI_Test(&request, &flag, IGNORE);
}

BCAST(waits_for_itself)
{
    return MPI_Ssend(NULL, 0, MPI_INT, rank_in(comm), 0, comm) || PLAINLY;
}

BCAST(waits_twice)
{
    MPI_Request request = START, copy = request;
    MPI_Wait(&request, IGNORE);
    return MPI_Wait(&copy, IGNORE);
}

/* Endless loops. */

BCAST(probes_forever)
{
    for (int found = 0; rank_in(comm) != root && !found;)
        MPI_Iprobe(root, 9, comm, &found, IGNORE);
    return PLAINLY;
}

BCAST(blocks_in_a_probe)
{
    return MPI_Probe(MPI_ANY_SOURCE, 9, comm, IGNORE) || PLAINLY;
}

BCAST(probes_but_never_receives)
{
    for (int found = 1; rank_in(comm) != root && found >= 0;)
        MPI_Iprobe(root, 0, comm, &found, IGNORE);
    return PLAINLY;
}

BCAST(tests_itself_forever)
{
    MPI_Request request;
    MPI_Irecv(NULL, 0, MPI_INT, rank_in(comm), 9, comm, &request);
    for (int done = 0; !done;)
        MPI_Testall(1, &request, &done, MPI_STATUSES_IGNORE);
    return PLAINLY;
}

/* Legal, and as fast as `plainly` but for what each adds. */

BCAST(polls)
{
    MPI_Request request = START;
    for (int done = 0; !done;)
        MPI_Test(&request, &done, IGNORE);
    return MPI_SUCCESS;
}

BCAST(probes_for_the_answer)
{
    PLAINLY;
    if (rank_in(comm) != root)
        return MPI_Send(NULL, 0, MPI_INT, root, 1, comm);
    MPI_Probe(!root, 1, comm, IGNORE);
    return MPI_Recv(NULL, 0, MPI_INT, !root, 1, comm, IGNORE);
}

BCAST(frees_its_send)
{
    MPI_Request request = START;
    return rank_in(comm) == root ? MPI_Request_free(&request) : MPI_Wait(&request, IGNORE);
}

BCAST(waits_for_a_collective)
{
    MPI_Request request;
    MPI_Ibcast(buffer, count, type, root, comm, &request);
    return MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
}

/* The barrier cannot end before the root has seen its send complete. */
BCAST(waits_beside_a_collective)
{
    int index = 0;
    MPI_Request requests[2] = {MPI_REQUEST_NULL, START};
    if (rank_in(comm) == root)
        MPI_Ibarrier(comm, &requests[0]);
    MPI_Waitany(2, requests, &index, IGNORE);
    MPI_Sendrecv(NULL, 0, MPI_INT, !rank_in(comm), 1, NULL, 0, MPI_INT, !rank_in(comm), 1, comm,
                 IGNORE);
    if (rank_in(comm) != root)
        MPI_Ibarrier(comm, &requests[0]);
    return MPI_Wait(&requests[0], IGNORE) || index != 1;
}

/* On three ranks: rank 1 makes a copy before each barrier, and rank 2 after it. */
BCAST(holds_barriers)
{
    int rank = rank_in(comm);
    MPI_Request request;
    for (int blocks = 0; blocks < 2; blocks++) {
        if (rank == 1)
            MPI_Sendrecv_replace(buffer, count, type, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, comm,
                                 IGNORE);
        if (blocks) {
            MPI_Barrier(comm);
        } else {
            MPI_Ibarrier(comm, &request);
            MPI_Wait(&request, IGNORE);
        }
        if (rank == 2)
            MPI_Sendrecv_replace(buffer, count, type, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, comm,
                                 IGNORE);
        MPI_Allreduce(MPI_IN_PLACE, &root, 1, MPI_INT, MPI_MAX, comm);
    }
    return MPI_SUCCESS;
}

BCAST(restarts)
{
    MPI_Request request;
    if (rank_in(comm) == root)
        MPI_Ssend_init(buffer, count, type, !root, 0, comm, &request);
    else
        MPI_Recv_init(buffer, count, type, root, 0, comm, &request);
    for (int round = 0; round < 3; round++) {
        MPI_Start(&request);
        MPI_Wait(&request, IGNORE);
    }
    return MPI_Request_free(&request);
}

BCAST(sends_to_itself_first)
{
    int sent = 42, received = 0;
    MPI_Send(&sent, 1, MPI_INT, rank_in(comm), 0, comm);
    sent = 0;
    MPI_Recv(&received, 1, MPI_INT, rank_in(comm), MPI_ANY_TAG, comm, IGNORE);
    return PLAINLY || received != 42;
}

BCAST(on_a_ring)
{
    MPI_Comm ring, copy;
    MPI_Cart_create(comm, 1, (int[]){2}, (int[]){1}, 0, &ring);
    MPI_Group group;
    MPI_Comm_group(ring, &group);
    MPI_Comm_create_group(ring, group, 0, &copy);
    MPI_Group_free(&group);
    int code = plainly(buffer, count, type, root, copy);
    return MPI_Comm_free(&ring) || MPI_Comm_free(&copy) || code;
}

BCAST(counts_what_came)
{
    int came = count;
    MPI_Status status;
    if (rank_in(comm) == root)
        return PLAINLY;
    MPI_Recv(buffer, count, type, MPI_ANY_SOURCE, 0, comm, &status);
    MPI_Get_count(&status, type, &came);
    return came != count;
}

BCAST(as_one_element)
{
    MPI_Datatype all;
    MPI_Type_contiguous(count, type, &all);
    MPI_Type_commit(&all);
    int code = plainly(buffer, 1, all, root, comm);
    return MPI_Type_free(&all) || code;
}

BCAST(into_a_wide_window)
{
    if (rank_in(comm) == root)
        return MPI_Ssend(NULL, 0, type, !root, 1, comm) || PLAINLY;
    MPI_Request request;
    void *window = malloc((size_t)INT_MAX * sizeof(double));
    MPI_Irecv(window, INT_MAX, MPI_DOUBLE, root, 0, comm, &request);
    MPI_Recv(NULL, 0, type, root, 1, comm, IGNORE);
    MPI_Wait(&request, IGNORE);
    free(window);
    return count < 0;
}
