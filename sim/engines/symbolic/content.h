/* What a range of bytes holds, in a form that is the same all along the range. */
#pragma once

#include <glib.h>

typedef enum {
    CONTENT_UNWRITTEN,
    CONTENT_UNDEFINED, /* a copy of bytes that were never written */
    CONTENT_ZERO,      /* from calloc or memset */
    CONTENT_OWN,       /* the algorithm's own values, which really are in memory */
    CONTENT_OPAQUE,    /* such values, after they passed through a buffer without memory */
    CONTENT_POISONED,  /* the outcome of a reduction that can be part of no right result */
    CONTENT_GARBLED,   /* many elements, read with their own datatype but out of step */
    CONTENT_DATA       /* inputs, perhaps reduced */
} ContentKind;

/* Fields that the kind does not use are zero. */
typedef struct {
    /* A byte's position among the bytes of the inputs (see expectation.h), less its offset in its
     * container. With a `spacing`, positions count that one's gaps too. */
    gint64 shift;
    /* Whose inputs: see provenance.h. For poisoned content, the number of the reduction. */
    guint64 members;
    union {
        struct {
            guint64 grouping : 56; /* a hash of the tree of reductions */
            guint64 kind : 4;
            guint64 spacing : 4; /* 0, or the gaps that lie within the data: see payload.c */
        };
        guint64 traits; /* all three, which are slow to copy one by one */
    };
} Content;

typedef struct {
    gint64 start, end;
    Content content;
} Extent;

static inline Content content_of_kind(ContentKind kind)
{
    return (Content){.kind = kind};
}

static inline gboolean content_equal(const Content *a, const Content *b)
{
    return a->shift == b->shift && a->members == b->members && a->traits == b->traits;
}

/* The same content in a container where its offsets are `distance` higher. */
static inline Content content_moved(Content content, gint64 distance)
{
    guint64 shift = (guint64)content.shift - (content.kind == CONTENT_DATA ? (guint64)distance : 0);
    return (Content){(gint64)shift, content.members, .traits = content.traits};
}

/* Whether real memory lacks the values, so that the algorithm must not look at them. */
static inline gboolean content_is_symbolic(const Content *content)
{
    return content->kind >= CONTENT_OPAQUE;
}

static inline gboolean content_is_unwritten(const Content *content)
{
    return content->kind <= CONTENT_UNDEFINED;
}
