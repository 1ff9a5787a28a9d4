/* Bcasts in the styles of C++, and faults in them. */
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "chain.h"

namespace lib
{
/* Each rank must get a vector of its own, once. */
static std::vector<int> ranks_seen(1, -1);

void relay(BCAST)
{
    Place place = place_in(comm, root);
    if (ranks_seen[0] != -1 && ranks_seen[0] != place.rank)
        std::abort();
    ranks_seen.insert(ranks_seen.begin(), place.rank);
    std::vector<char> inbox(count * extent_of(type));
    if (place.rank != root) {
        MPI_Recv(inbox.data(), count, type, place.before, 0, comm, MPI_STATUS_IGNORE);
        std::copy(inbox.begin(), inbox.end(), static_cast<char *>(data));
    }
    MPI_Send(data, count, type, place.after, 0, comm);
}
} // namespace lib

template <int TAG> int fan(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    static std::map<int, std::shared_ptr<std::string>> names;
    names[root] = std::make_shared<std::string>(std::string(40, 'x') + std::to_string(root));
    return chain(data, count, type, root, comm, TAG);
}

extern "C" int plain(BCAST)
{
    std::unique_ptr<int[]> tags(new int[2]{5, 6});
    int *copy = static_cast<int *>(std::malloc(2 * sizeof(int)));
    std::memcpy(copy, tags.get(), 2 * sizeof(int));
    int tag = copy[1];
    std::free(copy);
    return chain(data, count, type, root, comm, tag);
}

namespace
{
int typed(char *data, std::size_t count, MPI_Datatype type, int root, const MPI_Comm &comm)
{
    return chain(data, count, type, root, comm, 0);
}
} // namespace

struct Chain {
    virtual ~Chain() = default;
    static int run(BCAST);
};

int Chain::run(BCAST)
{
    auto unused = std::make_unique<Chain>();
    return chain(data, count, type, root, comm, 0);
}

int throws(BCAST)
{
    std::vector<int> held(3);
    if (place_in(comm, root).size % 2 == 0)
        throw std::invalid_argument("no even ranks");
    return chain(data, count, type, root, comm, 0);
}

int recovers(BCAST)
{
    try {
        return throws(data, count, type, root, comm);
    } catch (const std::exception &) {
    }
    return chain(data, count, type, root, comm, 0);
}

int leaks(BCAST)
{
    int *tag = new int(1); /* lost */
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks)
    return chain(data, count, type, root, comm, *tag);
}

int overruns(BCAST)
{
    std::vector<char> inbox(count); /* short */
    return chain(place_in(comm, root).rank == root ? data : inbox.data(), count, type, root, comm,
                 0);
}

int dangles(BCAST)
{
    MPI_Request request;
    Place place = place_in(comm, root);
    int told;
    {
        std::vector<int> header(1, count);
        MPI_Isend(header.data(), 1, MPI_INT, place.after, 1, comm, &request);
    }
    MPI_Recv(&told, 1, MPI_INT, place.before, 1, comm, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return chain(data, count, type, root, comm, 0);
}
