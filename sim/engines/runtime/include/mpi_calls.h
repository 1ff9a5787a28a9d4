/* The calls that the runtime has. Those ending in _c are the large-count forms of MPI 4. */
#pragma once

#include "mpi.h"

/* The environment */
int MPI_Abort(MPI_Comm comm, int code);
int MPI_Initialized(int *flag);
int MPI_Finalized(int *flag);
int MPI_Query_thread(int *level);
int MPI_Is_thread_main(int *flag);
int MPI_Get_version(int *version, int *subversion);
int MPI_Get_library_version(char *text, int *length);
int MPI_Pcontrol(int level, ...);
int MPI_Get_processor_name(char *name, int *length);
int MPI_Error_string(int code, char *text, int *length);
int MPI_Error_class(int code, int *error_class);
double MPI_Wtime(void);
double MPI_Wtick(void);
int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *result);
int MPI_Free_mem(void *block);

/* Communicators */
int MPI_Comm_rank(MPI_Comm comm, int *rank);
int MPI_Comm_size(MPI_Comm comm, int *size);
int MPI_Comm_test_inter(MPI_Comm comm, int *is_inter);
int MPI_Comm_compare(MPI_Comm one, MPI_Comm other, int *result);
int MPI_Comm_group(MPI_Comm comm, MPI_Group *group);
int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *made);
int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *made);
int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *made, MPI_Request *request);
int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm *made);
int MPI_Comm_split_type(MPI_Comm comm, int kind, int key, MPI_Info info, MPI_Comm *made);
int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *made);
int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made);
int MPI_Comm_free(MPI_Comm *comm);
int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler handler);
int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler *handler);
int MPI_Comm_call_errhandler(MPI_Comm comm, int code);
int MPI_Errhandler_free(MPI_Errhandler *handler);
int MPI_Comm_set_name(MPI_Comm comm, const char *name);
int MPI_Comm_get_name(MPI_Comm comm, char *name, int *length);

/* Cartesian topologies */
int MPI_Dims_create(int ranks, int dimensions, int sizes[]);
int MPI_Cart_create(MPI_Comm comm, int dimensions, const int sizes[], const int periodic[],
                    int reorder, MPI_Comm *made);
int MPI_Cart_sub(MPI_Comm comm, const int kept[], MPI_Comm *made);
int MPI_Topo_test(MPI_Comm comm, int *kind);
int MPI_Cartdim_get(MPI_Comm comm, int *dimensions);
int MPI_Cart_get(MPI_Comm comm, int room, int sizes[], int periodic[], int coordinates[]);
int MPI_Cart_coords(MPI_Comm comm, int rank, int room, int coordinates[]);
int MPI_Cart_rank(MPI_Comm comm, const int coordinates[], int *rank);
int MPI_Cart_shift(MPI_Comm comm, int dimension, int distance, int *source, int *destination);

/* Hints */
int MPI_Info_create(MPI_Info *info);
int MPI_Info_dup(MPI_Info info, MPI_Info *made);
int MPI_Info_set(MPI_Info info, const char *key, const char *value);
int MPI_Info_get(MPI_Info info, const char *key, int room, char *value, int *flag);
int MPI_Info_free(MPI_Info *info);
int MPI_Comm_set_info(MPI_Comm comm, MPI_Info info);
int MPI_Comm_get_info(MPI_Comm comm, MPI_Info *info);

/* Attributes */
int MPI_Comm_create_keyval(MPI_Comm_copy_attr_function *copy,
                           MPI_Comm_delete_attr_function *destroy, int *keyval, void *state);
int MPI_Comm_free_keyval(int *keyval);
int MPI_Comm_set_attr(MPI_Comm comm, int keyval, void *value);
int MPI_Comm_get_attr(MPI_Comm comm, int keyval, void *value, int *flag);
int MPI_Comm_delete_attr(MPI_Comm comm, int keyval);
MPI_Comm_copy_attr_function MPI_COMM_DUP_FN;

/* Groups */
int MPI_Group_size(MPI_Group group, int *size);
int MPI_Group_rank(MPI_Group group, int *rank);
int MPI_Group_compare(MPI_Group one, MPI_Group other, int *result);
int MPI_Group_translate_ranks(MPI_Group from, int count, const int ranks[], MPI_Group to,
                              int translated[]);
int MPI_Group_incl(MPI_Group group, int count, const int ranks[], MPI_Group *made);
int MPI_Group_excl(MPI_Group group, int count, const int ranks[], MPI_Group *made);
int MPI_Group_range_incl(MPI_Group group, int count, int ranges[][3], MPI_Group *made);
int MPI_Group_range_excl(MPI_Group group, int count, int ranges[][3], MPI_Group *made);
int MPI_Group_union(MPI_Group one, MPI_Group other, MPI_Group *made);
int MPI_Group_intersection(MPI_Group one, MPI_Group other, MPI_Group *made);
int MPI_Group_difference(MPI_Group one, MPI_Group other, MPI_Group *made);
int MPI_Group_free(MPI_Group *group);

/* Datatypes */
int MPI_Type_contiguous(int count, MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_contiguous_c(MPI_Count count, MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_vector(int count, int length, int stride, MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_vector_c(MPI_Count count, MPI_Count length, MPI_Count stride, MPI_Datatype type,
                      MPI_Datatype *made);
int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype type,
                            MPI_Datatype *made);
int MPI_Type_create_hvector_c(MPI_Count count, MPI_Count length, MPI_Count stride,
                              MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_indexed(int count, const int lengths[], const int places[], MPI_Datatype type,
                     MPI_Datatype *made);
int MPI_Type_indexed_c(MPI_Count count, const MPI_Count lengths[], const MPI_Count places[],
                       MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_create_hindexed(int count, const int lengths[], const MPI_Aint places[],
                             MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_create_hindexed_c(MPI_Count count, const MPI_Count lengths[], const MPI_Count places[],
                               MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_create_indexed_block(int count, int length, const int places[], MPI_Datatype type,
                                  MPI_Datatype *made);
int MPI_Type_create_indexed_block_c(MPI_Count count, MPI_Count length, const MPI_Count places[],
                                    MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_create_hindexed_block(int count, int length, const MPI_Aint places[],
                                   MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_create_hindexed_block_c(MPI_Count count, MPI_Count length, const MPI_Count places[],
                                     MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_create_struct(int count, const int lengths[], const MPI_Aint places[],
                           const MPI_Datatype types[], MPI_Datatype *made);
int MPI_Type_create_struct_c(MPI_Count count, const MPI_Count lengths[], const MPI_Count places[],
                             const MPI_Datatype types[], MPI_Datatype *made);
int MPI_Type_create_subarray(int dimensions, const int sizes[], const int lengths[],
                             const int starts[], int order, MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_create_subarray_c(int dimensions, const MPI_Count sizes[], const MPI_Count lengths[],
                               const MPI_Count starts[], int order, MPI_Datatype type,
                               MPI_Datatype *made);
int MPI_Type_create_darray(int size, int rank, int dimensions, const int sizes[],
                           const int distributions[], const int blocks[], const int grid[],
                           int order, MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_create_darray_c(int size, int rank, int dimensions, const MPI_Count sizes[],
                             const int distributions[], const int blocks[], const int grid[],
                             int order, MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_create_resized(MPI_Datatype type, MPI_Aint lower_bound, MPI_Aint extent,
                            MPI_Datatype *made);
int MPI_Type_create_resized_c(MPI_Datatype type, MPI_Count lower_bound, MPI_Count extent,
                              MPI_Datatype *made);
int MPI_Type_dup(MPI_Datatype type, MPI_Datatype *made);
int MPI_Type_commit(MPI_Datatype *type);
int MPI_Type_free(MPI_Datatype *type);
int MPI_Type_size(MPI_Datatype type, int *size);
int MPI_Type_size_c(MPI_Datatype type, MPI_Count *size);
int MPI_Type_size_x(MPI_Datatype type, MPI_Count *size);
int MPI_Type_get_extent(MPI_Datatype type, MPI_Aint *lower_bound, MPI_Aint *extent);
int MPI_Type_get_extent_c(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent);
int MPI_Type_get_extent_x(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent);
int MPI_Type_get_true_extent(MPI_Datatype type, MPI_Aint *lower_bound, MPI_Aint *extent);
int MPI_Type_get_true_extent_c(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent);
int MPI_Type_get_true_extent_x(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent);
int MPI_Type_get_envelope(MPI_Datatype type, int *integers, int *addresses, int *types,
                          int *combiner);
int MPI_Type_get_contents(MPI_Datatype type, int most_integers, int most_addresses, int most_types,
                          int integers[], MPI_Aint addresses[], MPI_Datatype types[]);
int MPI_Type_extent(MPI_Datatype type, MPI_Aint *extent);
int MPI_Type_get_name(MPI_Datatype type, char *name, int *length);
int MPI_Get_address(const void *location, MPI_Aint *address);
MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint distance);
MPI_Aint MPI_Aint_diff(MPI_Aint one, MPI_Aint other);
int MPI_Get_count(const MPI_Status *status, MPI_Datatype type, int *count);
int MPI_Get_count_c(const MPI_Status *status, MPI_Datatype type, MPI_Count *count);
int MPI_Get_elements(const MPI_Status *status, MPI_Datatype type, int *count);
int MPI_Get_elements_c(const MPI_Status *status, MPI_Datatype type, MPI_Count *count);
int MPI_Get_elements_x(const MPI_Status *status, MPI_Datatype type, MPI_Count *count);
int MPI_Pack(const void *data, int count, MPI_Datatype type, void *packed, int size, int *position,
             MPI_Comm comm);
int MPI_Pack_c(const void *data, MPI_Count count, MPI_Datatype type, void *packed, MPI_Count size,
               MPI_Count *position, MPI_Comm comm);
int MPI_Unpack(const void *packed, int size, int *position, void *data, int count,
               MPI_Datatype type, MPI_Comm comm);
int MPI_Unpack_c(const void *packed, MPI_Count size, MPI_Count *position, void *data,
                 MPI_Count count, MPI_Datatype type, MPI_Comm comm);
int MPI_Pack_size(int count, MPI_Datatype type, MPI_Comm comm, int *size);
int MPI_Pack_size_c(MPI_Count count, MPI_Datatype type, MPI_Comm comm, MPI_Count *size);

/* Operations */
int MPI_Op_create(MPI_User_function *function, int commutative, MPI_Op *op);
int MPI_Op_free(MPI_Op *op);
int MPI_Op_commutative(MPI_Op op, int *commutative);
int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op);
int MPI_Reduce_local_c(const void *in, void *inout, MPI_Count count, MPI_Datatype type, MPI_Op op);

/* Messages */
int MPI_Send(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
             MPI_Comm comm);
int MPI_Send_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination, int tag,
               MPI_Comm comm);
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm, MPI_Request *request);
int MPI_Isend_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination, int tag,
                MPI_Comm comm, MPI_Request *request);
int MPI_Send_init(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
                  MPI_Comm comm, MPI_Request *request);
int MPI_Send_init_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination,
                    int tag, MPI_Comm comm, MPI_Request *request);
int MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm);
int MPI_Ssend_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination, int tag,
                MPI_Comm comm);
int MPI_Issend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
               MPI_Comm comm, MPI_Request *request);
int MPI_Issend_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination, int tag,
                 MPI_Comm comm, MPI_Request *request);
int MPI_Ssend_init(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
                   MPI_Comm comm, MPI_Request *request);
int MPI_Ssend_init_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination,
                     int tag, MPI_Comm comm, MPI_Request *request);
int MPI_Rsend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm);
int MPI_Rsend_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination, int tag,
                MPI_Comm comm);
int MPI_Irsend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
               MPI_Comm comm, MPI_Request *request);
int MPI_Irsend_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination, int tag,
                 MPI_Comm comm, MPI_Request *request);
int MPI_Rsend_init(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
                   MPI_Comm comm, MPI_Request *request);
int MPI_Rsend_init_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination,
                     int tag, MPI_Comm comm, MPI_Request *request);
int MPI_Bsend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm);
int MPI_Bsend_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination, int tag,
                MPI_Comm comm);
int MPI_Ibsend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
               MPI_Comm comm, MPI_Request *request);
int MPI_Ibsend_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination, int tag,
                 MPI_Comm comm, MPI_Request *request);
int MPI_Bsend_init(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
                   MPI_Comm comm, MPI_Request *request);
int MPI_Bsend_init_c(const void *buffer, MPI_Count count, MPI_Datatype type, int destination,
                     int tag, MPI_Comm comm, MPI_Request *request);
int MPI_Recv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status *status);
int MPI_Recv_c(void *buffer, MPI_Count count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
               MPI_Status *status);
int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request *request);
int MPI_Irecv_c(void *buffer, MPI_Count count, MPI_Datatype type, int source, int tag,
                MPI_Comm comm, MPI_Request *request);
int MPI_Recv_init(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                  MPI_Request *request);
int MPI_Recv_init_c(void *buffer, MPI_Count count, MPI_Datatype type, int source, int tag,
                    MPI_Comm comm, MPI_Request *request);
int MPI_Sendrecv(const void *send_buffer, int send_count, MPI_Datatype send_type, int destination,
                 int send_tag, void *receive_buffer, int receive_count, MPI_Datatype receive_type,
                 int source, int receive_tag, MPI_Comm comm, MPI_Status *status);
int MPI_Sendrecv_c(const void *send_buffer, MPI_Count send_count, MPI_Datatype send_type,
                   int destination, int send_tag, void *receive_buffer, MPI_Count receive_count,
                   MPI_Datatype receive_type, int source, int receive_tag, MPI_Comm comm,
                   MPI_Status *status);
int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int send_tag,
                         int source, int receive_tag, MPI_Comm comm, MPI_Status *status);
int MPI_Sendrecv_replace_c(void *buffer, MPI_Count count, MPI_Datatype type, int destination,
                           int send_tag, int source, int receive_tag, MPI_Comm comm,
                           MPI_Status *status);
int MPI_Buffer_attach(void *buffer, int size);
int MPI_Buffer_attach_c(void *buffer, MPI_Count size);
int MPI_Buffer_detach(void *buffer, int *size);
int MPI_Buffer_detach_c(void *buffer, MPI_Count *size);
int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status);
int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status);
int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status);
int MPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                MPI_Status *status);
int MPI_Mrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status);
int MPI_Mrecv_c(void *buffer, MPI_Count count, MPI_Datatype type, MPI_Message *message,
                MPI_Status *status);
int MPI_Imrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message,
               MPI_Request *request);
int MPI_Imrecv_c(void *buffer, MPI_Count count, MPI_Datatype type, MPI_Message *message,
                 MPI_Request *request);

/* Requests */
int MPI_Wait(MPI_Request *request, MPI_Status *status);
int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses);
int MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status);
int MPI_Waitsome(int count, MPI_Request *requests, int *completed, int *indices,
                 MPI_Status *statuses);
int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status);
int MPI_Testall(int count, MPI_Request *requests, int *flag, MPI_Status *statuses);
int MPI_Testany(int count, MPI_Request *requests, int *index, int *flag, MPI_Status *status);
int MPI_Testsome(int count, MPI_Request *requests, int *completed, int *indices,
                 MPI_Status *statuses);
int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status);
int MPI_Request_free(MPI_Request *request);
int MPI_Cancel(MPI_Request *request);
int MPI_Test_cancelled(const MPI_Status *status, int *flag);
int MPI_Start(MPI_Request *request);
int MPI_Startall(int count, MPI_Request *requests);

/* Collectives */
int MPI_Barrier(MPI_Comm comm);
int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request);
int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);
int MPI_Bcast_c(void *buffer, MPI_Count count, MPI_Datatype type, int root, MPI_Comm comm);
int MPI_Ibcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
               MPI_Request *request);
int MPI_Ibcast_c(void *buffer, MPI_Count count, MPI_Datatype type, int root, MPI_Comm comm,
                 MPI_Request *request);
int MPI_Gather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
               int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Gather_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                 MPI_Count receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Igather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm,
                MPI_Request *request);
int MPI_Igather_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                  MPI_Count receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm,
                  MPI_Request *request);
int MPI_Scatter(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Scatter_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                  MPI_Count receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Iscatter(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                 int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm,
                 MPI_Request *request);
int MPI_Iscatter_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                   MPI_Count receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm,
                   MPI_Request *request);
int MPI_Allgather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                  int receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Allgather_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                    MPI_Count receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Iallgather(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                   int receive_count, MPI_Datatype receive_type, MPI_Comm comm,
                   MPI_Request *request);
int MPI_Iallgather_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                     MPI_Count receive_count, MPI_Datatype receive_type, MPI_Comm comm,
                     MPI_Request *request);
int MPI_Alltoall(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                 int receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Alltoall_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                   MPI_Count receive_count, MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Ialltoall(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                  int receive_count, MPI_Datatype receive_type, MPI_Comm comm,
                  MPI_Request *request);
int MPI_Ialltoall_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                    MPI_Count receive_count, MPI_Datatype receive_type, MPI_Comm comm,
                    MPI_Request *request);
int MPI_Gatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                const int receive_counts[], const int receive_places[], MPI_Datatype receive_type,
                int root, MPI_Comm comm);
int MPI_Gatherv_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                  const MPI_Count receive_counts[], const MPI_Aint receive_places[],
                  MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Igatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                 const int receive_counts[], const int receive_places[], MPI_Datatype receive_type,
                 int root, MPI_Comm comm, MPI_Request *request);
int MPI_Igatherv_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                   const MPI_Count receive_counts[], const MPI_Aint receive_places[],
                   MPI_Datatype receive_type, int root, MPI_Comm comm, MPI_Request *request);
int MPI_Scatterv(const void *send, const int send_counts[], const int send_places[],
                 MPI_Datatype send_type, void *receive, int receive_count,
                 MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Scatterv_c(const void *send, const MPI_Count send_counts[], const MPI_Aint send_places[],
                   MPI_Datatype send_type, void *receive, MPI_Count receive_count,
                   MPI_Datatype receive_type, int root, MPI_Comm comm);
int MPI_Iscatterv(const void *send, const int send_counts[], const int send_places[],
                  MPI_Datatype send_type, void *receive, int receive_count,
                  MPI_Datatype receive_type, int root, MPI_Comm comm, MPI_Request *request);
int MPI_Iscatterv_c(const void *send, const MPI_Count send_counts[], const MPI_Aint send_places[],
                    MPI_Datatype send_type, void *receive, MPI_Count receive_count,
                    MPI_Datatype receive_type, int root, MPI_Comm comm, MPI_Request *request);
int MPI_Allgatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                   const int receive_counts[], const int receive_places[],
                   MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Allgatherv_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                     const MPI_Count receive_counts[], const MPI_Aint receive_places[],
                     MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Iallgatherv(const void *send, int send_count, MPI_Datatype send_type, void *receive,
                    const int receive_counts[], const int receive_places[],
                    MPI_Datatype receive_type, MPI_Comm comm, MPI_Request *request);
int MPI_Iallgatherv_c(const void *send, MPI_Count send_count, MPI_Datatype send_type, void *receive,
                      const MPI_Count receive_counts[], const MPI_Aint receive_places[],
                      MPI_Datatype receive_type, MPI_Comm comm, MPI_Request *request);
int MPI_Alltoallv(const void *send, const int send_counts[], const int send_places[],
                  MPI_Datatype send_type, void *receive, const int receive_counts[],
                  const int receive_places[], MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Alltoallv_c(const void *send, const MPI_Count send_counts[], const MPI_Aint send_places[],
                    MPI_Datatype send_type, void *receive, const MPI_Count receive_counts[],
                    const MPI_Aint receive_places[], MPI_Datatype receive_type, MPI_Comm comm);
int MPI_Ialltoallv(const void *send, const int send_counts[], const int send_places[],
                   MPI_Datatype send_type, void *receive, const int receive_counts[],
                   const int receive_places[], MPI_Datatype receive_type, MPI_Comm comm,
                   MPI_Request *request);
int MPI_Ialltoallv_c(const void *send, const MPI_Count send_counts[], const MPI_Aint send_places[],
                     MPI_Datatype send_type, void *receive, const MPI_Count receive_counts[],
                     const MPI_Aint receive_places[], MPI_Datatype receive_type, MPI_Comm comm,
                     MPI_Request *request);
int MPI_Alltoallw(const void *send, const int send_counts[], const int send_places[],
                  const MPI_Datatype send_types[], void *receive, const int receive_counts[],
                  const int receive_places[], const MPI_Datatype receive_types[], MPI_Comm comm);
int MPI_Alltoallw_c(const void *send, const MPI_Count send_counts[], const MPI_Aint send_places[],
                    const MPI_Datatype send_types[], void *receive,
                    const MPI_Count receive_counts[], const MPI_Aint receive_places[],
                    const MPI_Datatype receive_types[], MPI_Comm comm);
int MPI_Ialltoallw(const void *send, const int send_counts[], const int send_places[],
                   const MPI_Datatype send_types[], void *receive, const int receive_counts[],
                   const int receive_places[], const MPI_Datatype receive_types[], MPI_Comm comm,
                   MPI_Request *request);
int MPI_Ialltoallw_c(const void *send, const MPI_Count send_counts[], const MPI_Aint send_places[],
                     const MPI_Datatype send_types[], void *receive,
                     const MPI_Count receive_counts[], const MPI_Aint receive_places[],
                     const MPI_Datatype receive_types[], MPI_Comm comm, MPI_Request *request);
int MPI_Reduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm);
int MPI_Reduce_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                 int root, MPI_Comm comm);
int MPI_Ireduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op, int root,
                MPI_Comm comm, MPI_Request *request);
int MPI_Ireduce_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                  int root, MPI_Comm comm, MPI_Request *request);
int MPI_Allreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm);
int MPI_Allreduce_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                    MPI_Comm comm);
int MPI_Iallreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request);
int MPI_Iallreduce_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                     MPI_Comm comm, MPI_Request *request);
int MPI_Scan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
             MPI_Comm comm);
int MPI_Scan_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
               MPI_Comm comm);
int MPI_Iscan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
              MPI_Comm comm, MPI_Request *request);
int MPI_Iscan_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                MPI_Comm comm, MPI_Request *request);
int MPI_Exscan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
               MPI_Comm comm);
int MPI_Exscan_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                 MPI_Comm comm);
int MPI_Iexscan(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op,
                MPI_Comm comm, MPI_Request *request);
int MPI_Iexscan_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm, MPI_Request *request);
int MPI_Reduce_scatter_block(const void *send, void *receive, int count, MPI_Datatype type,
                             MPI_Op op, MPI_Comm comm);
int MPI_Reduce_scatter_block_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type,
                               MPI_Op op, MPI_Comm comm);
int MPI_Ireduce_scatter_block(const void *send, void *receive, int count, MPI_Datatype type,
                              MPI_Op op, MPI_Comm comm, MPI_Request *request);
int MPI_Ireduce_scatter_block_c(const void *send, void *receive, MPI_Count count, MPI_Datatype type,
                                MPI_Op op, MPI_Comm comm, MPI_Request *request);
int MPI_Reduce_scatter(const void *send, void *receive, const int counts[], MPI_Datatype type,
                       MPI_Op op, MPI_Comm comm);
int MPI_Reduce_scatter_c(const void *send, void *receive, const MPI_Count counts[],
                         MPI_Datatype type, MPI_Op op, MPI_Comm comm);
int MPI_Ireduce_scatter(const void *send, void *receive, const int counts[], MPI_Datatype type,
                        MPI_Op op, MPI_Comm comm, MPI_Request *request);
int MPI_Ireduce_scatter_c(const void *send, void *receive, const MPI_Count counts[],
                          MPI_Datatype type, MPI_Op op, MPI_Comm comm, MPI_Request *request);

/* The names of MPI 1 */
#define MPI_Address(...) MPI_Get_address(__VA_ARGS__)
#define MPI_Attr_delete(...) MPI_Comm_delete_attr(__VA_ARGS__)
#define MPI_Attr_get(...) MPI_Comm_get_attr(__VA_ARGS__)
#define MPI_Attr_put(...) MPI_Comm_set_attr(__VA_ARGS__)
#define MPI_Errhandler_set(...) MPI_Comm_set_errhandler(__VA_ARGS__)
#define MPI_Keyval_create(...) MPI_Comm_create_keyval(__VA_ARGS__)
#define MPI_Keyval_free(...) MPI_Comm_free_keyval(__VA_ARGS__)
#define MPI_Type_hindexed(...) MPI_Type_create_hindexed(__VA_ARGS__)
#define MPI_Type_hvector(...) MPI_Type_create_hvector(__VA_ARGS__)
#define MPI_Type_struct(...) MPI_Type_create_struct(__VA_ARGS__)
#define MPI_NULL_COPY_FN MPI_COMM_NULL_COPY_FN
#define MPI_NULL_DELETE_FN MPI_COMM_NULL_DELETE_FN
#define MPI_DUP_FN MPI_COMM_DUP_FN
