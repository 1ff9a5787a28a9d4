/* Makes a derived datatype from copies of others. It lasts for the run. */
#pragma once

#include "sim/engines/runtime/datatype.h"

typedef struct CollsimType Datatype;

/* One type is built at a time: begin, add its parts in order, finish. */
void type_builder_begin(void);
void type_builder_add(MPI_Datatype part, gint64 displacement, gint64 count, gint64 stride);

/* `is_padded` rounds the extent up as a C compiler does for a struct. */
Datatype *type_builder_finish(gboolean is_padded);

/* A type of one part. */
Datatype *datatype_repeated(MPI_Datatype part, gint64 displacement, gint64 count, gint64 stride);
Datatype *datatype_resized(MPI_Datatype type, gint64 lower_bound, gint64 extent);

/* A committed handle of its own for `type`, which stays valid when that is freed. */
MPI_Datatype datatype_retained(MPI_Datatype type);

/* Ends the run if the product is beyond any memory. */
gint64 datatype_product(gint64 one, gint64 other);
