#include "sim/native/preload/buffers.h"

#include <link.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "algorithms/any_call.h"
#include "algorithms/packing.h"
#include "algorithms/patterns/arithmetic.h"

static int is_driver(struct dl_phdr_info *object, size_t size, void *data)
{
    static const char *const drivers[] = {"/libcuda.so", "/libcudart.so", "/libamdhip64.so",
                                          "/libhsa-runtime64.so", "/libze_loader.so"};
    (void)size, (void)data;
    for (size_t i = 0; i < sizeof(drivers) / sizeof(*drivers); i++)
        if (strstr(object->dlpi_name, drivers[i]))
            return 1;
    return 0;
}

bool preload_has_device_driver(void)
{
    return dl_iterate_phdr(is_driver, NULL) != 0;
}

/* The largest block of a buffer; none, with a count of 0, if MPI ignores the buffer. */
typedef struct {
    const void *buffer;
    MPI_Datatype type;
    int64_t count, displacement;
} Block;

static Block largest_block(const PreloadCall *call, bool sent)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    const CollArguments *given = &call->given;
    CollRoles roles = coll_roles_of(info, given, call->team->rank);
    if (!(sent ? roles.sends : roles.receives))
        return (Block){0};
    bool apart = sent && info->has_send_type;
    Block block = {sent ? given->sendbuf : given->recvbuf, apart ? given->sendtype : given->type,
                   apart ? given->sendcount : given->count, 0};
    const int *counts = apart ? given->sendcounts : given->counts;
    const int *displs = apart ? given->senddispls : given->displs;
    bool listed =
        info->has_counts && (info->reduces || (sent ? info->send_per_rank : info->recv_per_rank));
    for (int rank = 0; listed && rank < call->team->ranks; rank++) {
        if (counts[rank] > block.count) {
            block.count = counts[rank];
            block.displacement = info->has_displs ? displs[rank] : 0;
        }
    }
    return block;
}

/* The kernel copies from ordinary pages only, whoever made the device. */
static bool is_on_device(Block block)
{
    MPI_Aint lower_bound, extent = 0, first_byte = 0, true_extent = 0;
    if (block.count <= 0)
        return false;
    PMPI_Type_get_extent(block.type, &lower_bound, &extent);
    PMPI_Type_get_true_extent(block.type, &first_byte, &true_extent);
    char byte;
    struct iovec to = {&byte, 1};
    struct iovec from = {coll_displaced(block.buffer, block.displacement * extent + first_byte), 1};
    return true_extent > 0 && process_vm_readv(getpid(), &to, 1, &from, 1, 0) != 1;
}

bool preload_uses_device(const PreloadCall *call)
{
    return is_on_device(largest_block(call, true)) || is_on_device(largest_block(call, false));
}

static int64_t bytes_of(Block block)
{
    MPI_Count size = 0;
    if (block.count > 0)
        PMPI_Type_size_x(block.type, &size);
    return block.count * size;
}

int64_t preload_largest_block_bytes(const PreloadCall *call)
{
    return coll_max(bytes_of(largest_block(call, true)), bytes_of(largest_block(call, false)));
}
