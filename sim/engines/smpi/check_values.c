#include "sim/engines/smpi/check_values.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "sim/findings/mix.h"

/* An element is worked on in lanes of up to this many bytes. */
enum { LANE = sizeof(guint64) };

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static guint64 load(const guint8 *bytes, int length)
{
    guint64 lane = 0;
    memcpy(&lane, bytes, length);
    return lane;
}

static gboolean is_floating(const Case *call)
{
    return call->op == CASE_OP_SUM &&
           (call->type == CASE_TYPE_FLOAT || call->type == CASE_TYPE_DOUBLE);
}

static double load_number(const Case *call, const guint8 *bytes)
{
    float single;
    double number;
    if (call->type == CASE_TYPE_FLOAT)
        return *(float *)memcpy(&single, bytes, sizeof single);
    return *(double *)memcpy(&number, bytes, sizeof number);
}

static void store_number(const Case *call, Value *value)
{
    if (call->type == CASE_TYPE_FLOAT)
        memcpy(value->bytes, &(float){(float)value->number}, sizeof(float));
    else
        memcpy(value->bytes, &value->number, sizeof(double));
}

Value value_make(const Case *call, guint64 seed, int rank, gint64 position)
{
    Value value = {0};
    guint64 random = mix_pair(mix_pair(seed, rank), position);
    if (is_floating(call)) {
        value.number = 1 + ldexp((double)(random >> 12), -52);
        store_number(call, &value);
        value.number = load_number(call, value.bytes);
        return value;
    }
    /* An odd factor keeps a map invertible, so that no operand can hide the others. Small terms
     * keep a signed sum from overflowing. */
    gboolean small = call->op == CASE_OP_SUM && coll_collectives[call->collective].reduces &&
                     (call->type == CASE_TYPE_INT || call->type == CASE_TYPE_LONG);
    int size = case_types[call->type].size;
    for (int at = 0; at < size; at += LANE, random = mix(random)) {
        guint64 lane = small ? random % G_MAXINT16 + 1 : random | 1;
        memcpy(value.bytes + at, &lane, MIN(LANE, size - at));
    }
    return value;
}

void value_apply(CaseOp op, int size, const guint8 *in, guint8 *inout)
{
    for (int at = 0; at < size; at += LANE) {
        int length = MIN(LANE, size - at), half = 4 * length;
        guint64 left = load(in + at, length), right = load(inout + at, length);
        guint64 mask = (G_GUINT64_CONSTANT(1) << half) - 1;
        guint64 factor = (left & mask) * (right & mask) & mask;
        guint64 term = (left >> half) * (right & mask) + (right >> half);
        guint64 result = op == CASE_OP_SUM ? left + right : term << half | factor;
        memcpy(inout + at, &result, length);
    }
}

void value_accumulate(const Case *call, Value *left, const Value *right)
{
    Value result = *right;
    if (is_floating(call)) {
        result.number += left->number;
        store_number(call, &result);
    } else {
        value_apply(call->op, case_types[call->type].size, left->bytes, result.bytes);
    }
    *left = result;
}

gboolean value_matches(const Case *call, const guint8 *bytes, const Value *expected, int terms)
{
    if (terms == 1 || !is_floating(call))
        return memcmp(bytes, expected->bytes, case_types[call->type].size) == 0;
    /* Every term is at least 1, so the cap still notices one that is missing. */
    double epsilon = call->type == CASE_TYPE_FLOAT ? FLT_EPSILON : DBL_EPSILON;
    return fabs(load_number(call, bytes) - expected->number) <=
           MIN(0.5, terms * epsilon * expected->number);
}

char *value_describe(const Case *call, const guint8 *bytes)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (is_floating(call))
        return g_strdup(g_ascii_dtostr(number, sizeof number, load_number(call, bytes)));
    GString *text = g_string_new("0x");
    for (int at = case_types[call->type].size; at-- > 0;)
        g_string_append_printf(text, "%02x", bytes[at]);
    return g_string_free(text, FALSE);
}
