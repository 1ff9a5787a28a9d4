/* The signatures of MPI's collectives: blocking or not, and with large counts or not. */
#include "sim/engines/runtime/collective.h"

#define UNPACKED(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses)
#define COLLECTIVE(blocking, immediate, id, parameters, ...)                                       \
    int MPI_##blocking(UNPACKED parameters MPI_Comm comm)                                          \
    {                                                                                              \
        return collective_call(                                                                    \
            (CollectiveCall){THIS_MPI_CALL, .collective = COLL_##id, __VA_ARGS__}, comm, NULL);    \
    }                                                                                              \
    int MPI_##immediate(UNPACKED parameters MPI_Comm comm, MPI_Request *request)                   \
    {                                                                                              \
        require_pointer(__func__, request, "request");                                             \
        return collective_call(                                                                    \
            (CollectiveCall){THIS_MPI_CALL, .collective = COLL_##id, __VA_ARGS__}, comm, request); \
    }

/* The parameters of a side, and the Side that they make. */
#define EQUAL(Buffer, side, Count) Buffer *side, Count side##_count, MPI_Datatype side##_type
#define AS_EQUAL(side) .side = {(void *)side, side##_count, .type = side##_type}

#define PLACED(Buffer, side, Count, Place)                                                         \
    Buffer *side, const Count side##_counts[], const Place side##_places[]
#define AS_PLACED(side, typing)                                                                    \
    .side = {(void *)side, .counts = NUMBERS(side##_counts), .places = NUMBERS(side##_places),     \
             .typing = side##_##typing}

#define REDUCTION(Count) const void *send, void *receive, Count count, MPI_Datatype type, MPI_Op op
#define AS_REDUCTION(length)                                                                       \
    .send = {(void *)send, length, .type = type}, .receive = {receive, length, .type = type},      \
    .op = op

#define COLLECTIVES(form, Count, Place)                                                            \
    COLLECTIVE(Bcast##form, Ibcast##form, BCAST,                                                   \
               (void *buffer, Count count, MPI_Datatype type, int root, ),                         \
               .receive = {buffer, count, .type = type}, .root = root)                             \
    COLLECTIVE(Gather##form, Igather##form, GATHER,                                                \
               (EQUAL(const void, send, Count), EQUAL(void, receive, Count), int root, ),          \
               AS_EQUAL(send), AS_EQUAL(receive), .root = root)                                    \
    COLLECTIVE(Scatter##form, Iscatter##form, SCATTER,                                             \
               (EQUAL(const void, send, Count), EQUAL(void, receive, Count), int root, ),          \
               AS_EQUAL(send), AS_EQUAL(receive), .root = root)                                    \
    COLLECTIVE(Allgather##form, Iallgather##form, ALLGATHER,                                       \
               (EQUAL(const void, send, Count), EQUAL(void, receive, Count), ), AS_EQUAL(send),    \
               AS_EQUAL(receive))                                                                  \
    COLLECTIVE(Alltoall##form, Ialltoall##form, ALLTOALL,                                          \
               (EQUAL(const void, send, Count), EQUAL(void, receive, Count), ), AS_EQUAL(send),    \
               AS_EQUAL(receive))                                                                  \
    COLLECTIVE(Gatherv##form, Igatherv##form, GATHERV,                                             \
               (EQUAL(const void, send, Count), PLACED(void, receive, Count, Place),               \
                MPI_Datatype receive_type, int root, ),                                            \
               AS_EQUAL(send), AS_PLACED(receive, type), .root = root)                             \
    COLLECTIVE(Scatterv##form, Iscatterv##form, SCATTERV,                                          \
               (PLACED(const void, send, Count, Place), MPI_Datatype send_type,                    \
                EQUAL(void, receive, Count), int root, ),                                          \
               AS_PLACED(send, type), AS_EQUAL(receive), .root = root)                             \
    COLLECTIVE(Allgatherv##form, Iallgatherv##form, ALLGATHERV,                                    \
               (EQUAL(const void, send, Count), PLACED(void, receive, Count, Place),               \
                MPI_Datatype receive_type, ),                                                      \
               AS_EQUAL(send), AS_PLACED(receive, type))                                           \
    COLLECTIVE(Alltoallv##form, Ialltoallv##form, ALLTOALLV,                                       \
               (PLACED(const void, send, Count, Place), MPI_Datatype send_type,                    \
                PLACED(void, receive, Count, Place), MPI_Datatype receive_type, ),                 \
               AS_PLACED(send, type), AS_PLACED(receive, type))                                    \
    COLLECTIVE(Alltoallw##form, Ialltoallw##form, ALLTOALLV,                                       \
               (PLACED(const void, send, Count, Place), const MPI_Datatype send_types[],           \
                PLACED(void, receive, Count, Place), const MPI_Datatype receive_types[], ),        \
               .has_types = TRUE, AS_PLACED(send, types), AS_PLACED(receive, types))               \
    COLLECTIVE(Reduce##form, Ireduce##form, REDUCE, (REDUCTION(Count), int root, ),                \
               AS_REDUCTION(.count = count), .root = root)                                         \
    COLLECTIVE(Allreduce##form, Iallreduce##form, ALLREDUCE, (REDUCTION(Count), ),                 \
               AS_REDUCTION(.count = count))                                                       \
    COLLECTIVE(Scan##form, Iscan##form, SCAN, (REDUCTION(Count), ), AS_REDUCTION(.count = count))  \
    COLLECTIVE(Exscan##form, Iexscan##form, EXSCAN, (REDUCTION(Count), ),                          \
               AS_REDUCTION(.count = count))                                                       \
    COLLECTIVE(Reduce_scatter_block##form, Ireduce_scatter_block##form, REDUCE_SCATTER_BLOCK,      \
               (REDUCTION(Count), ), AS_REDUCTION(.count = count))                                 \
    COLLECTIVE(                                                                                    \
        Reduce_scatter##form, Ireduce_scatter##form, REDUCE_SCATTER,                               \
        (const void *send, void *receive, const Count counts[], MPI_Datatype type, MPI_Op op, ),   \
        AS_REDUCTION(.counts = NUMBERS(counts)))
// NOLINTEND(bugprone-macro-parentheses)

COLLECTIVE(Barrier, Ibarrier, BARRIER, (), .root = 0)
COLLECTIVES(, int, int)
COLLECTIVES(_c, MPI_Count, MPI_Aint)
