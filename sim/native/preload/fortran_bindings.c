/* The Fortran bindings that would pass the C functions by, and go straight to PMPI. In Open MPI all
 * do. In MPICH only those of mpi_f08 do that take no buffer.
 *
 * A handle of mpi_f08 is a record of one integer, so it arrives as that of mpif.h does. Its error
 * argument is optional. */
#include <mpi.h>
#include <stddef.h>

#include "algorithms/base/collective.h"

#define ALIAS(symbol, function)                                                                    \
    extern __typeof__(function)(symbol) __attribute__((alias(#function)));

#ifdef OPEN_MPI
#define EXPORT(name, NAME)                                                                         \
    ALIAS(mpi_##name, from_fortran_##name)                                                         \
    ALIAS(mpi_##name##_, from_fortran_##name)                                                      \
    ALIAS(mpi_##name##__, from_fortran_##name)                                                     \
    ALIAS(MPI_##NAME, from_fortran_##name)                                                         \
    ALIAS(mpi_##name##_f08_, from_fortran_##name)
#else
#define EXPORT(name, NAME) ALIAS(mpi_##name##_f08_, from_fortran_##name)
#endif

static void answer(MPI_Fint *error, int code)
{
    if (error)
        *error = code;
}

static void from_fortran_init(MPI_Fint *error)
{
    answer(error, MPI_Init(NULL, NULL));
}
EXPORT(init, INIT)

static void from_fortran_init_thread(const MPI_Fint *required, MPI_Fint *provided, MPI_Fint *error)
{
    answer(error, MPI_Init_thread(NULL, NULL, *required, provided));
}
EXPORT(init_thread, INIT_THREAD)

#define RECEIVED(argument) void *argument, // NOLINT(bugprone-macro-parentheses)
#define CONVERTED(argument) IN_C_##argument(argument),
#define SERVED(ID, Name, name, SIGNATURE)                                                          \
    static void from_fortran_##name(SIGNATURE(RECEIVED) const MPI_Fint *comm, MPI_Fint *error)     \
    {                                                                                              \
        answer(error, MPI_##Name(SIGNATURE(CONVERTED) PMPI_Comm_f2c(*comm)));                      \
    }                                                                                              \
    EXPORT(name, ID)

#ifdef OPEN_MPI

#include <mpif-c-constants-decl.h>

/* In Fortran, MPI_IN_PLACE and MPI_BOTTOM are variables, known by their addresses. */
static void *buffer_in_c(void *buffer)
{
    return OMPI_IS_FORTRAN_IN_PLACE(buffer) ? MPI_IN_PLACE
           : OMPI_IS_FORTRAN_BOTTOM(buffer) ? MPI_BOTTOM
                                            : buffer;
}

#define INTEGER(address) (*(MPI_Fint *)(address))
#define IN_C_sendbuf buffer_in_c
#define IN_C_recvbuf buffer_in_c
#define IN_C_sendcount INTEGER
#define IN_C_count INTEGER
#define IN_C_root INTEGER
#define IN_C_sendcounts (const MPI_Fint *)
#define IN_C_senddispls (const MPI_Fint *)
#define IN_C_counts (const MPI_Fint *)
#define IN_C_displs (const MPI_Fint *)
#define IN_C_sendtype(address) PMPI_Type_f2c(INTEGER(address))
#define IN_C_type(address) PMPI_Type_f2c(INTEGER(address))
#define IN_C_op(address) PMPI_Op_f2c(INTEGER(address))
#include "sim/native/preload/served.def"

#else

SERVED(BARRIER, Barrier, barrier, COLL_NO_ARGUMENTS)

#endif
