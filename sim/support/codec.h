/* Structs to and from JSON objects, by a table of their members. */
#pragma once

#include <json-glib/json-glib.h>

typedef enum {
    FIELD_INT, /* or an enum or a gboolean */
    FIELD_INT64,
    FIELD_DOUBLE,
    FIELD_INTERNED,
    FIELD_STRING,
    FIELD_PATH, /* bytes, where JSON holds only Unicode */
    FIELD_STRV,
    FIELD_OBJECT,
    FIELD_PACKED, /* a GArray of values without pointers, as its bytes */
    FIELD_STRUCT, /* its members count as those of the outer struct */
    FIELD_ARRAY,  /* of structs */
    FIELD_LIST    /* a GArray of structs that own nothing */
} FieldKind;

typedef struct Codec Codec;

typedef struct {
    const char *name;
    gsize offset;
    FieldKind kind;
    gsize size;         /* of the member; where it is packed, of an element */
    const Codec *codec; /* of the structs in it */
} Field;

struct Codec {
    gsize size;
    const Field *fields;
};

/* clang-format off */
#define CODEC(Type, ...) {sizeof(Type), (const Field[]){__VA_ARGS__, {0}}}
#define FIELD(Type, member)                                                                        \
    {#member, offsetof(Type, member),                                                              \
     _Generic(((Type *)0)->member, int: FIELD_INT, unsigned: FIELD_INT, gint64: FIELD_INT64,       \
              double: FIELD_DOUBLE, const char *: FIELD_INTERNED, char *: FIELD_STRING,            \
              GStrv: FIELD_STRV, JsonObject *: FIELD_OBJECT), G_SIZEOF_MEMBER(Type, member), NULL}
#define FIELD_AS(kind, Type, member, codec)                                                        \
    {#member, offsetof(Type, member), kind, G_SIZEOF_MEMBER(Type, member), codec}
#define FIELD_PACKING(Element, Type, member)                                                       \
    {#member, offsetof(Type, member), FIELD_PACKED, sizeof(Element), NULL}
/* clang-format on */

/* Members that are zero or NULL are left out, and decoding leaves those as they are. */
JsonObject *codec_encode(const Codec *codec, gconstpointer value);
char *codec_to_text(const Codec *codec, gconstpointer value);
void codec_decode(const Codec *codec, JsonObject *object, gpointer value);

/* For output: sets every member in `object`, zeros too, and returns it. None may be NULL. */
JsonObject *codec_show(const Codec *codec, gconstpointer value, JsonObject *object);

/* Frees what the members own. */
void codec_clear(const Codec *codec, gpointer value);
