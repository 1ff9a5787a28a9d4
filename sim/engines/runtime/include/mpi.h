/* The part of MPI that collectives use, as collsim's in-process engines offer it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MPI_VERSION 3
#define MPI_SUBVERSION 1

typedef intptr_t MPI_Aint;
typedef long long MPI_Count;
typedef long long MPI_Offset;
typedef int MPI_Fint;

typedef const struct CollsimComm *MPI_Comm;
typedef const struct CollsimType *MPI_Datatype;
typedef const struct CollsimOp *MPI_Op;
typedef struct CollsimRequest *MPI_Request;
typedef const struct CollsimErrhandler *MPI_Errhandler;
typedef const struct CollsimGroup *MPI_Group;
typedef const struct CollsimInfo *MPI_Info;
typedef struct CollsimRequest *MPI_Message;
typedef const struct CollsimWindow *MPI_Win;

typedef void MPI_User_function(void *in, void *inout, int *count, MPI_Datatype *type);
typedef int MPI_Comm_copy_attr_function(MPI_Comm comm, int keyval, void *state, void *value,
                                        void *copy, int *flag);
typedef int MPI_Comm_delete_attr_function(MPI_Comm comm, int keyval, void *value, void *state);

typedef struct {
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
    int collsim_cancelled;
    MPI_Count collsim_bytes;
} MPI_Status;

/* Element i of a buffer has `size` bytes of data, within `true_extent` from i * extent + offset. */
struct CollsimType {
    const char *name;
    MPI_Count size;
    MPI_Aint lower_bound, extent, offset, true_extent;
    char is_plain; /* elements are bytes in a row, from the buffer's address on */
    char is_committed, is_freed;
    const struct CollsimTypeMap *map;
};

struct CollsimOp {
    const char *name;
    int commutative;
    MPI_User_function *function;
};

struct CollsimComm {
    const char *name;
};

enum {
    MPI_SUCCESS,
    MPI_ERR_BUFFER,
    MPI_ERR_COUNT,
    MPI_ERR_TYPE,
    MPI_ERR_TAG,
    MPI_ERR_COMM,
    MPI_ERR_RANK,
    MPI_ERR_REQUEST,
    MPI_ERR_ROOT,
    MPI_ERR_GROUP,
    MPI_ERR_OP,
    MPI_ERR_TOPOLOGY,
    MPI_ERR_DIMS,
    MPI_ERR_ARG,
    MPI_ERR_UNKNOWN,
    MPI_ERR_TRUNCATE,
    MPI_ERR_OTHER,
    MPI_ERR_INTERN,
    MPI_ERR_IN_STATUS,
    MPI_ERR_PENDING,
    MPI_ERR_NO_MEM,
    MPI_ERR_SIZE,
    MPI_ERR_UNSUPPORTED_OPERATION,
    MPI_ERR_KEYVAL,
    MPI_ERR_INFO,
    MPI_ERR_WIN,
    MPI_ERR_LASTCODE
};

enum { MPI_IDENT, MPI_CONGRUENT, MPI_SIMILAR, MPI_UNEQUAL };
enum { MPI_KEYVAL_INVALID, MPI_TAG_UB, MPI_HOST, MPI_IO, MPI_WTIME_IS_GLOBAL };
enum { MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE };
enum { MPI_GRAPH = 1, MPI_CART, MPI_DIST_GRAPH };
enum { MPI_ORDER_C, MPI_ORDER_FORTRAN };
enum { MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE };

enum {
    MPI_COMBINER_NAMED,
    MPI_COMBINER_DUP,
    MPI_COMBINER_CONTIGUOUS,
    MPI_COMBINER_VECTOR,
    MPI_COMBINER_HVECTOR,
    MPI_COMBINER_INDEXED,
    MPI_COMBINER_HINDEXED,
    MPI_COMBINER_INDEXED_BLOCK,
    MPI_COMBINER_HINDEXED_BLOCK,
    MPI_COMBINER_STRUCT,
    MPI_COMBINER_SUBARRAY,
    MPI_COMBINER_DARRAY,
    MPI_COMBINER_RESIZED
};

/* Far from -1, so that a peer or a tag that is off by one is an error and not a wildcard. */
#define MPI_ANY_SOURCE (-0x40000001)
#define MPI_PROC_NULL (-0x40000002)
#define MPI_ANY_TAG (-0x40000003)
#define MPI_UNDEFINED (-0x40000004)

#define MPI_IN_PLACE ((void *)1)
#define MPI_BOTTOM ((void *)0)
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_STATUSES_IGNORE ((MPI_Status *)0)
#define MPI_COMM_NULL ((MPI_Comm)0)
#define MPI_DATATYPE_NULL ((MPI_Datatype)0)
#define MPI_OP_NULL ((MPI_Op)0)
#define MPI_REQUEST_NULL ((MPI_Request)0)
#define MPI_GROUP_NULL ((MPI_Group)0)
#define MPI_INFO_NULL ((MPI_Info)0)
#define MPI_WIN_NULL ((MPI_Win)0)
#define MPI_ERRORS_ARE_FATAL ((MPI_Errhandler)0)
#define MPI_ERRORS_RETURN ((MPI_Errhandler)0)
#define MPI_ERRHANDLER_NULL ((MPI_Errhandler)0)
#define MPI_COMM_TYPE_SHARED 1
#define MPI_DISTRIBUTE_DFLT_DARG (-1)
#define MPI_MESSAGE_NULL ((MPI_Message)0)
#define MPI_MESSAGE_NO_PROC ((MPI_Message)1)
#define MPI_COMM_NULL_COPY_FN ((MPI_Comm_copy_attr_function *)0)
#define MPI_COMM_NULL_DELETE_FN ((MPI_Comm_delete_attr_function *)0)
#define MPI_MAX_OBJECT_NAME 64
#define MPI_BSEND_OVERHEAD 96 /* MPICH's; Open MPI has 128 */
#define MPI_MAX_ERROR_STRING 256
#define MPI_MAX_PROCESSOR_NAME 256
#define MPI_MAX_LIBRARY_VERSION_STRING 256
#define MPI_MAX_INFO_KEY 255
#define MPI_MAX_INFO_VAL 1024

extern const struct CollsimComm collsim_mpi_comms[];
#define MPI_COMM_WORLD (&collsim_mpi_comms[0])
#define MPI_COMM_SELF (&collsim_mpi_comms[1])

extern const struct CollsimGroup collsim_mpi_empty_group;
#define MPI_GROUP_EMPTY (&collsim_mpi_empty_group)

extern const struct CollsimType collsim_mpi_types[];
#define MPI_CHAR (&collsim_mpi_types[0])
#define MPI_SIGNED_CHAR (&collsim_mpi_types[1])
#define MPI_UNSIGNED_CHAR (&collsim_mpi_types[2])
#define MPI_BYTE (&collsim_mpi_types[3])
#define MPI_PACKED (&collsim_mpi_types[4])
#define MPI_SHORT (&collsim_mpi_types[5])
#define MPI_UNSIGNED_SHORT (&collsim_mpi_types[6])
#define MPI_INT (&collsim_mpi_types[7])
#define MPI_UNSIGNED (&collsim_mpi_types[8])
#define MPI_LONG (&collsim_mpi_types[9])
#define MPI_UNSIGNED_LONG (&collsim_mpi_types[10])
#define MPI_LONG_LONG (&collsim_mpi_types[11])
#define MPI_LONG_LONG_INT MPI_LONG_LONG
#define MPI_UNSIGNED_LONG_LONG (&collsim_mpi_types[12])
#define MPI_FLOAT (&collsim_mpi_types[13])
#define MPI_DOUBLE (&collsim_mpi_types[14])
#define MPI_LONG_DOUBLE (&collsim_mpi_types[15])
#define MPI_C_BOOL (&collsim_mpi_types[16])
#define MPI_INT8_T (&collsim_mpi_types[17])
#define MPI_INT16_T (&collsim_mpi_types[18])
#define MPI_INT32_T (&collsim_mpi_types[19])
#define MPI_INT64_T (&collsim_mpi_types[20])
#define MPI_UINT8_T (&collsim_mpi_types[21])
#define MPI_UINT16_T (&collsim_mpi_types[22])
#define MPI_UINT32_T (&collsim_mpi_types[23])
#define MPI_UINT64_T (&collsim_mpi_types[24])
#define MPI_AINT (&collsim_mpi_types[25])
#define MPI_COUNT (&collsim_mpi_types[26])
#define MPI_OFFSET (&collsim_mpi_types[27])
#define MPI_C_FLOAT_COMPLEX (&collsim_mpi_types[28])
#define MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_C_DOUBLE_COMPLEX (&collsim_mpi_types[29])
#define MPI_2INT (&collsim_mpi_types[30])
#define MPI_FLOAT_INT (&collsim_mpi_types[31])
#define MPI_DOUBLE_INT (&collsim_mpi_types[32])
#define MPI_LONG_INT (&collsim_mpi_types[33])
#define MPI_WCHAR MPI_INT32_T
#define MPI_CXX_BOOL MPI_C_BOOL
#define MPI_CXX_FLOAT_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_CXX_DOUBLE_COMPLEX MPI_C_DOUBLE_COMPLEX
#define MPI_INTEGER MPI_INT
#define MPI_REAL MPI_FLOAT
#define MPI_DOUBLE_PRECISION MPI_DOUBLE
#define MPI_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_DOUBLE_COMPLEX MPI_C_DOUBLE_COMPLEX

extern const struct CollsimOp collsim_mpi_ops[];
#define MPI_SUM (&collsim_mpi_ops[0])
#define MPI_PROD (&collsim_mpi_ops[1])
#define MPI_MAX (&collsim_mpi_ops[2])
#define MPI_MIN (&collsim_mpi_ops[3])
#define MPI_LAND (&collsim_mpi_ops[4])
#define MPI_LOR (&collsim_mpi_ops[5])
#define MPI_LXOR (&collsim_mpi_ops[6])
#define MPI_BAND (&collsim_mpi_ops[7])
#define MPI_BOR (&collsim_mpi_ops[8])
#define MPI_BXOR (&collsim_mpi_ops[9])
#define MPI_MAXLOC (&collsim_mpi_ops[10])
#define MPI_MINLOC (&collsim_mpi_ops[11])
#define MPI_REPLACE (&collsim_mpi_ops[12])
#define MPI_NO_OP (&collsim_mpi_ops[13])

#include "mpi_calls.h"
#include "mpi_outside.h"
#ifdef COLLSIM_LOADED
#include <collsim_profiling.h> /* the PMPI_ names, which --load writes */
#endif

#ifdef __cplusplus
}
#endif
