/* A communicator as one rank holds it. The handle is its address, except for the predefined ones.
 *
 * As in real libraries, a context sets it apart only from the others that its members have. */
#pragma once

#include "sim/engines/runtime/group.h"

typedef struct Grid Grid;

struct Communicator {
    struct CollsimComm head;
    Communicator *older;
    MPI_Comm handle;
    MPI_Group group;
    int owner, rank, context;
    guint collectives; /* called on it so far */
    Attribute *attributes;
    const Grid *grid;  /* of a Cartesian one */
    const char *label; /* from MPI_Comm_set_name */
    /* Set in the copy that one collective call runs on, for all its messages. */
    const void *collective_site;
    int collective_tag;
};

void communicators_begin(int ranks);

/* The running rank's function has returned. As at MPI_Finalize, its attributes go. */
void communicators_conclude(void);

/* Ends the run unless the running rank may use `comm`. */
Communicator *communicator_of(const char *call, MPI_Comm comm);

/* Also one that was freed. */
const Communicator *communicator_by_context(int context);

/* The tag of the calls that a whole communicator makes. */
enum { COLLECTIVE_TAG = -1 };

/* Every member of `group` calls this with the same `tag`. Those of one `color` get a communicator,
 * in the order of `key`; MPI_UNDEFINED gets MPI_COMM_NULL. No message is sent. */
MPI_Comm communicator_split(MpiCall call, const Communicator *parent, MPI_Group group, int tag,
                            int color, int key);

/* mpi_attributes.c */

void attributes_copy(const Communicator *from, Communicator *to);
void attributes_delete(Communicator *comm);
