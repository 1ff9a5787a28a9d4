/* What a pool and its workers say to each other, one JSON object a line: first the setup and its
 * SetupReply, then the request and the reply of one job after another. */
#pragma once

#include "sim/support/codec.h"

/* Every request starts with this, as its member `head`. */
typedef struct {
    const char *job; /* the pool sets it */
    gint64 memory;   /* the bytes it is expected to need, so that large jobs do not run together */
    gboolean runs_loaded_code;
} RequestHead;

/* Likewise every reply. */
typedef struct {
    const Codec *codec; /* of the whole reply; NULL if it owns nothing */
    char *died;         /* if its process ended first: how, and what it last said */
    gboolean killed;    /* from outside, so that the job may not be to blame */
    char *error;        /* a handler's GError, while it travels */
    int code;
} ReplyHead;

extern const Codec request_head_codec, reply_head_codec;
#define REQUEST_CODEC(Type, ...)                                                                   \
    CODEC(Type, FIELD_AS(FIELD_STRUCT, Type, head, &request_head_codec), __VA_ARGS__)
#define REPLY_CODEC(Type, ...)                                                                     \
    CODEC(Type, FIELD_AS(FIELD_STRUCT, Type, head, &reply_head_codec), __VA_ARGS__)

typedef struct {
    const char *name;
    Codec request, reply;
} JobType;

/* Fills in an empty `reply`, whose codec is set. Fails with the error that it may carry. */
gboolean reply_read(JsonObject *object, gpointer reply, GError **error);
JsonObject *reply_of_death(int wait_status, int log, gboolean killed);

void reply_clear(gpointer reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReplyHead, reply_clear)

#define ADDED_LOOPBACK_KEY "collsim/added-loopback"

/* What the engine says it runs with. */
typedef struct {
    ReplyHead head;
    JsonObject *settings; /* strings and numbers, for the user */
    GStrv notes;
    int hosts;          /* that the platform has; 0 sets no limit */
    const char *inputs; /* a digest of the files it read, if replies depend on any */
    char *fingerprint;  /* see fingerprint.h */
    char *impurity;     /* see purity.h */
} SetupReply;

extern const Codec setup_reply_codec;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SetupReply, reply_clear)

void setup_reply_add_note(SetupReply *reply, const char *text);
