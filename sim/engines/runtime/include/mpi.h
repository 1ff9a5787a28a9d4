/* The part of MPI that collectives use, as collsim's in-process engines offer it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define MPI_VERSION 3
#define MPI_SUBVERSION 1

typedef intptr_t MPI_Aint;
typedef long long MPI_Count;
typedef long long MPI_Offset;

typedef const struct CollsimComm *MPI_Comm;
typedef const struct CollsimType *MPI_Datatype;
typedef const struct CollsimOp *MPI_Op;
typedef struct CollsimRequest *MPI_Request;
typedef const struct CollsimErrhandler *MPI_Errhandler;
typedef const struct CollsimGroup *MPI_Group;
typedef const struct CollsimInfo *MPI_Info;
typedef const struct CollsimMessage *MPI_Message;
typedef const struct CollsimWindow *MPI_Win;

typedef void MPI_User_function(void *in, void *inout, int *count, MPI_Datatype *type);

typedef struct {
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
    MPI_Count collsim_bytes;
} MPI_Status;

/* Element i of a buffer has `size` bytes of data from i * extent + offset. */
struct CollsimType {
    const char *name;
    int size, extent, offset;
};

struct CollsimOp {
    const char *name;
    int commutative;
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
    MPI_ERR_LASTCODE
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
#define MPI_COMM_TYPE_SHARED 1
#define MPI_TAG_UB 1
#define MPI_BSEND_OVERHEAD 0
#define MPI_MAX_ERROR_STRING 256
#define MPI_MAX_PROCESSOR_NAME 256

extern const struct CollsimComm collsim_mpi_comms[];
#define MPI_COMM_WORLD (&collsim_mpi_comms[0])
#define MPI_COMM_SELF (&collsim_mpi_comms[1])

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

int MPI_Comm_rank(MPI_Comm comm, int *rank);
int MPI_Comm_size(MPI_Comm comm, int *size);
int MPI_Comm_test_inter(MPI_Comm comm, int *is_inter);
int MPI_Abort(MPI_Comm comm, int code);

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
             MPI_Comm comm);
int MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm);
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm, MPI_Request *request);
int MPI_Issend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
               MPI_Comm comm, MPI_Request *request);
int MPI_Recv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status *status);
int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request *request);
int MPI_Sendrecv(const void *send_buffer, int send_count, MPI_Datatype send_type, int destination,
                 int send_tag, void *receive_buffer, int receive_count, MPI_Datatype receive_type,
                 int source, int receive_tag, MPI_Comm comm, MPI_Status *status);
int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int send_tag,
                         int source, int receive_tag, MPI_Comm comm, MPI_Status *status);

int MPI_Wait(MPI_Request *request, MPI_Status *status);
int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses);
int MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status);
int MPI_Waitsome(int count, MPI_Request *requests, int *completed, int *indices,
                 MPI_Status *statuses);
int MPI_Get_count(const MPI_Status *status, MPI_Datatype type, int *count);

int MPI_Type_size(MPI_Datatype type, int *size);
int MPI_Type_size_x(MPI_Datatype type, MPI_Count *size);
int MPI_Type_get_extent(MPI_Datatype type, MPI_Aint *lower_bound, MPI_Aint *extent);
int MPI_Type_get_extent_x(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent);
int MPI_Type_get_true_extent(MPI_Datatype type, MPI_Aint *lower_bound, MPI_Aint *extent);
int MPI_Type_get_true_extent_x(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent);
int MPI_Op_commutative(MPI_Op op, int *commutative);

int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op);
int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *result);
int MPI_Free_mem(void *block);

#include "mpi_outside.h"
