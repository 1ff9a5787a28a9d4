#include "sim/engines/smpi/check_values.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "sim/case/operations.h"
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
    return !operation_is_users(call) &&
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

static gint64 load_integer(const guint8 *bytes, int size)
{
    int unused = 8 * (LANE - size);
    return (gint64)(load(bytes, size) << unused) >> unused;
}

/* For a predefined operation beside the sum. At each position all ranks have one sign, so that
 * zero is no identity of a maximum or a minimum. */
static Value make_operand(const Case *call, guint64 random, int sign)
{
    Value value = {0};
    int size = case_types[call->type].size;
    if (call->type == CASE_TYPE_PAIR) {
        memcpy(value.bytes, &(double){sign * (1.0 + (double)(random % 3))}, sizeof(double));
        memcpy(value.bytes + sizeof(double), &(int){(int)(random >> 48)}, sizeof(int));
    } else if (is_floating(call)) {
        value.number = 1.25 + ldexp((double)(random >> 12), -54);
        value.number = sign * (random & 1 ? value.number : 1 / value.number);
        store_number(call, &value);
        value.number = load_number(call, value.bytes);
    } else {
        gint64 number = call->op == CASE_OP_BAND   ? ~(gint64)((guint64)1 << random % (8L * size))
                        : call->op == CASE_OP_PROD ? sign * (gint64)(3 + 2 * (random % 2))
                                                   : sign * (gint64)(1 + random % G_MAXINT8);
        memcpy(value.bytes, &number, size);
    }
    return value;
}

Value value_make(const Case *call, guint64 seed, int rank, gint64 position)
{
    Value value = {0};
    guint64 random = mix_pair(mix_pair(seed, rank), position);
    if (call->op != CASE_OP_SUM && !operation_is_users(call))
        return make_operand(call, random, (seed + position) % 2 ? 1 : -1);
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
        guint64 result = op == CASE_OP_SUM           ? left + right
                         : op == CASE_OP_COMMUTATIVE ? left + right + 1
                                                     : term << half | factor;
        memcpy(inout + at, &result, length);
    }
}

/* For a predefined operation beside the sum, on integers. */
static void accumulate_integer(const Case *call, const Value *left, Value *right)
{
    int size = case_types[call->type].size;
    gint64 a = load_integer(left->bytes, size), b = load_integer(right->bytes, size);
    guint64 result = call->op == CASE_OP_PROD ? (guint64)a * (guint64)b
                     : call->op == CASE_OP_BAND
                         ? (guint64)(a & b)
                         : (guint64)((a > b) == (call->op == CASE_OP_MAX) ? a : b);
    memcpy(right->bytes, &result, size);
}

/* Of equal values, the lower index wins. */
static gboolean is_higher_pair(const Case *call, const Value *one, const Value *other)
{
    double a = load_number(call, one->bytes), b = load_number(call, other->bytes);
    return a > b || (a == b && load_integer(one->bytes + sizeof a, sizeof(int)) <
                                   load_integer(other->bytes + sizeof b, sizeof(int)));
}

void value_accumulate(const Case *call, Value *left, const Value *right)
{
    Value result = *right;
    if (call->op == CASE_OP_MAXLOC) {
        result = is_higher_pair(call, left, right) ? *left : *right;
    } else if (is_floating(call)) {
        double a = left->number, b = right->number;
        result.number = call->op == CASE_OP_SUM                ? a + b
                        : call->op == CASE_OP_PROD             ? a * b
                        : (a > b) == (call->op == CASE_OP_MAX) ? a
                                                               : b;
        store_number(call, &result);
    } else if (call->op == CASE_OP_SUM || operation_is_users(call)) {
        value_apply(call->op, case_types[call->type].size, left->bytes, result.bytes);
    } else {
        accumulate_integer(call, left, &result);
    }
    *left = result;
}

gboolean value_matches(const Case *call, const guint8 *bytes, const Value *expected, int terms)
{
    if (terms == 1 || !is_floating(call) || operation_is_exact(call))
        return memcmp(bytes, expected->bytes, case_types[call->type].size) == 0;
    double epsilon = call->type == CASE_TYPE_FLOAT ? FLT_EPSILON : DBL_EPSILON;
    double bound = terms * epsilon * fabs(expected->number);
    /* Every term of a sum is at least 1, so the cap still notices one that is missing. */
    return fabs(load_number(call, bytes) - expected->number) <=
           (call->op == CASE_OP_SUM ? MIN(0.5, bound) : bound);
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
