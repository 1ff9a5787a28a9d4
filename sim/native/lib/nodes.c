#include "sim/native/lib/nodes.h"

#include <stdlib.h>

/* A node is named by its lowest rank. PMPI keeps these calls out of a profile. */
int coll_find_nodes(MPI_Comm comm, CollNodeMap **map)
{
    MPI_Comm node;
    int label = 0, ranks = 0;
    MPI_Comm_rank(comm, &label);
    MPI_Comm_size(comm, &ranks);
    int code = MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    if (code != MPI_SUCCESS)
        return code;
    code = PMPI_Bcast(&label, 1, MPI_INT, 0, node);
    MPI_Comm_free(&node);

    int *labels = malloc((size_t)ranks * sizeof(int));
    if (labels && code == MPI_SUCCESS)
        code = PMPI_Allgather(&label, 1, MPI_INT, labels, 1, MPI_INT, comm);
    *map = labels && code == MPI_SUCCESS ? coll_node_map_new(ranks, labels) : NULL;
    free(labels);
    return code == MPI_SUCCESS && !*map ? MPI_ERR_NO_MEM : code;
}
