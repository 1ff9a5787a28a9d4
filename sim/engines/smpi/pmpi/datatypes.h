/* The sizes and layouts of MPI's datatypes. SMPI keeps a type's size in an int, which wraps. */
#pragma once

#include <glib.h>
#include <mpi.h>

/* A buffer as MPI's calls give it. */
typedef struct {
    void *address;
    int count;
    MPI_Datatype type;
} Data;

gboolean type_is_predefined(MPI_Datatype type);

/* Right for any size. */
gint64 type_size(MPI_Datatype type);

/* The bytes from the first that `data` covers to the last; `offset` gets where they start. */
gint64 data_span(Data data, gint64 *offset);

/* Gives the same bytes as elements of a predefined type; FALSE if there are gaps or too many. */
gboolean data_flatten(Data *data);

/* Gives the same bytes by their first address and a new type, if they were given by MPI_BOTTOM. In
 * SMPI that is no address 0. */
gboolean data_leave_bottom(Data *data);
