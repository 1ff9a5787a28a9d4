/* One rank's buffers in a checked call, and an image of what they must hold afterwards. The image
 * is worked out without MPI, and covers results, inputs, gaps and guards alike. */
#pragma once

#include "algorithms/base/arguments.h"
#include "sim/native/check/part.h"

typedef struct {
    const LiveCall *call;
    int round;
    Part part;
    char *got[N_SIDES], *due[N_SIDES];
} CheckData;

/* `call` must outlive it. */
void check_data_init(CheckData *data, const LiveCall *call, int rank, int round);
void check_data_clear(CheckData *data);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckData, check_data_clear)

CollArguments check_data_arguments(const CheckData *data, MPI_Comm comm);

/* After the call. If a byte is wrong, `fault` says where: "a wrong result at byte 8 of ...". */
gboolean check_data_verify(CheckData *data, char *fault, size_t fault_size);
