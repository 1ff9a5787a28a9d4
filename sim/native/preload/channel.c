#include "sim/native/preload/channel.h"

#include <stdatomic.h>
#include <stdint.h>

#include "algorithms/base/messages.h"
#include "sim/native/preload/job.h"

enum { WORD_BITS = 64, WORDS = 12, N_CHANNELS = WORDS * WORD_BITS };
enum { TAGS_OF_A_CHANNEL = 32, LEAST_TAG_LIMIT = 32767 };
_Static_assert(1 + COLL_N_COLLECTIVES <= TAGS_OF_A_CHANNEL, "a schedule adds its collective");
_Static_assert(COLL_TAG + N_CHANNELS * TAGS_OF_A_CHANNEL <= LEAST_TAG_LIMIT,
               "MPI promises no more");

static MPI_Comm carrier;
static _Atomic uint64_t taken[WORDS];
static atomic_uint attempts;

static _Thread_local struct {
    int first_tag;
    const int *world_ranks;
} current __attribute__((tls_model("initial-exec")));

void preload_channels_start(void)
{
    PMPI_Comm_dup(MPI_COMM_WORLD, &carrier);
    PMPI_Comm_set_errhandler(carrier, MPI_ERRORS_RETURN);
}

static uint64_t bit_of(int channel)
{
    return (uint64_t)1 << channel % WORD_BITS;
}

/* The search starts at a random place, so that two threads are unlikely to want the same one. */
static int find_free_everywhere(MPI_Comm comm)
{
    uint64_t pooled[WORDS + 1];
    for (int i = 0; i < WORDS; i++)
        pooled[i] = taken[i];
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    uint64_t seed = (attempts++ + 1ULL) * (2 * (uint64_t)preload_job.rank + 1);
    pooled[WORDS] = rank == 0 ? seed * 0x9e3779b97f4a7c15 >> 32 : 0;
    PMPI_Allreduce(MPI_IN_PLACE, pooled, WORDS + 1, MPI_UINT64_T, MPI_BOR, comm);
    for (int step = 0; step < N_CHANNELS; step++) {
        int channel = (int)((pooled[WORDS] + step) % N_CHANNELS);
        if (!(pooled[channel / WORD_BITS] & bit_of(channel)))
            return channel;
    }
    return NO_CHANNEL;
}

int preload_channel_open(MPI_Comm comm)
{
    for (int channel; (channel = find_free_everywhere(comm)) != NO_CHANNEL;) {
        uint64_t before = atomic_fetch_or(&taken[channel / WORD_BITS], bit_of(channel));
        int is_mine = !(before & bit_of(channel)), is_ours = 0;
        PMPI_Allreduce(&is_mine, &is_ours, 1, MPI_INT, MPI_LAND, comm);
        if (is_ours)
            return channel;
        if (is_mine)
            preload_channel_close(channel);
    }
    return NO_CHANNEL;
}

void preload_channel_close(int channel)
{
    atomic_fetch_and(&taken[channel / WORD_BITS], ~bit_of(channel));
}

void preload_channel_use(int channel, const int *world_ranks)
{
    current.first_tag = channel * TAGS_OF_A_CHANNEL;
    current.world_ranks = world_ranks;
}

/* The linker sends the algorithms' calls here; CMakeLists.txt lists them. */
#define REDIRECTED(name) __typeof__(name) __real_##name, __wrap_##name
REDIRECTED(MPI_Send);
REDIRECTED(MPI_Ssend);
REDIRECTED(MPI_Isend);
REDIRECTED(MPI_Recv);
REDIRECTED(MPI_Irecv);
REDIRECTED(MPI_Sendrecv);

#define ENVELOPE(peer, tag)                                                                        \
    (peer) == MPI_PROC_NULL ? MPI_PROC_NULL : current.world_ranks[peer], current.first_tag + (tag)

int __wrap_MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag,
                    MPI_Comm comm)
{
    (void)comm;
    return __real_MPI_Send(buffer, count, type, ENVELOPE(to, tag), carrier);
}

int __wrap_MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int to, int tag,
                     MPI_Comm comm)
{
    (void)comm;
    return __real_MPI_Ssend(buffer, count, type, ENVELOPE(to, tag), carrier);
}

int __wrap_MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag,
                     MPI_Comm comm, MPI_Request *request)
{
    (void)comm;
    return __real_MPI_Isend(buffer, count, type, ENVELOPE(to, tag), carrier, request);
}

int __wrap_MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                    MPI_Status *status)
{
    (void)comm;
    return __real_MPI_Recv(buffer, count, type, ENVELOPE(from, tag), carrier, status);
}

int __wrap_MPI_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                     MPI_Request *request)
{
    (void)comm;
    return __real_MPI_Irecv(buffer, count, type, ENVELOPE(from, tag), carrier, request);
}

int __wrap_MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                        void *in, int in_count, MPI_Datatype in_type, int from, int in_tag,
                        MPI_Comm comm, MPI_Status *status)
{
    (void)comm;
    return __real_MPI_Sendrecv(out, out_count, out_type, ENVELOPE(to, out_tag), in, in_count,
                               in_type, ENVELOPE(from, in_tag), carrier, status);
}
