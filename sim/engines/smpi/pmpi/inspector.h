/* What a check hears of the ranks' messages and local work. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"

/* Each is called before the deed, and may end the simulation instead of returning. */
typedef struct {
    void (*post)(Operation *operation);
    void (*match)(const Operation *send, Operation *receive);
    void (*retire)(Operation *operation);
    void (*copy)(void *to, const void *from, size_t bytes, gboolean may_overlap);
    void (*reduce)(Data inout, Data in);
    void (*unpack)(Data to);
    void (*bookkeep)(const void *address, size_t bytes); /* requests or statuses */

    /* These do the deed. They are also called outside the ranks. */
    void *(*allocate)(size_t bytes, gboolean zeroed);
    void *(*reallocate)(void *block, size_t bytes);
    void (*deallocate)(void *block);
} Inspector;

/* NULL unless the process runs a check. */
extern const Inspector *inspector;
