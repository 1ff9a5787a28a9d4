#include "sim/case/case.h"

#include <string.h>

#include "models/support/error.h"
#include "sim/support/names.h"

const CaseTypeInfo case_types[CASE_N_TYPES] = {
    [CASE_TYPE_CHAR] = {"char", 1, 1, 0},       [CASE_TYPE_SHORT] = {"short", 2, 2, 0},
    [CASE_TYPE_INT] = {"int", 4, 4, 0},         [CASE_TYPE_LONG] = {"long", 8, 8, 0},
    [CASE_TYPE_FLOAT] = {"float", 4, 4, 0},     [CASE_TYPE_DOUBLE] = {"double", 8, 8, 0},
    [CASE_TYPE_PADDED] = {"padded", 12, 16, 0}, [CASE_TYPE_SHIFTED] = {"shifted", 12, 24, 8},
    [CASE_TYPE_PAIR] = {"pair", 12, 16, 0},
};

const char *const placement_names[N_PLACEMENTS + 1] = {"block", "cyclic"};
const char *const checked_placement_names[N_CHECKED_PLACEMENTS + 1] = {"block", "cyclic",
                                                                       "shuffled"};
const char *const case_op_names[CASE_N_OPS + 1] = {
    "sum", "noncommutative", "prod", "max", "min", "band", "maxloc", "commutative"};
const char *const case_blocks_names[CASE_N_BLOCKS + 1] = {
    "equal", "uneven", "sparse", "strided", "reversed", "gaps", "shuffled"};

gint64 case_bytes(const Case *call)
{
    return call->count * case_types[call->type].size;
}

CollShape case_shape(const Case *call)
{
    return (CollShape){.ranks = call->ranks,
                       .count = call->count,
                       .element_bytes = case_types[call->type].size,
                       .commutative = call->op != CASE_OP_NONCOMMUTATIVE,
                       .equal_blocks = call->blocks == CASE_BLOCKS_EQUAL,
                       .nodes = (call->ranks - 1) / MAX(call->mapping.ppn, 1) + 1};
}

const Codec mapping_codec = CODEC(Mapping, FIELD(Mapping, ppn), FIELD(Mapping, placement));
static const Codec loop_codec = CODEC(BenchmarkLoop, FIELD(BenchmarkLoop, method),
                                      FIELD(BenchmarkLoop, barrier), FIELD(BenchmarkLoop, repeats));
const Codec case_codec =
    CODEC(Case, FIELD(Case, collective), FIELD(Case, algorithm), FIELD(Case, loaded),
          FIELD(Case, ranks), FIELD(Case, count), FIELD(Case, type), FIELD(Case, root),
          FIELD(Case, in_place), FIELD(Case, op), FIELD(Case, blocks), FIELD(Case, listed_counts),
          FIELD_AS(FIELD_STRUCT, Case, mapping, &mapping_codec),
          FIELD_AS(FIELD_STRUCT, Case, loop, &loop_codec));

/* Other names, folded, each between blanks. */
static const char *const collective_synonyms[COLL_N_COLLECTIVES] = {
    [COLL_BCAST] = " broadcast ",
    [COLL_SCAN] = " inclusivescan ",
    [COLL_EXSCAN] = " exclusivescan ",
};

/* Only an element's size shapes a time, so each goes with our type of its size. */
static const char *const type_synonyms[CASE_N_TYPES] = {
    [CASE_TYPE_CHAR] = " byte bytes signedchar unsignedchar uchar character packed bool cbool "
                       "cxxbool int8 int8t uint8 uint8t integer1 ",
    [CASE_TYPE_SHORT] = " shortint unsignedshort ushort int16 int16t uint16 uint16t integer2 ",
    [CASE_TYPE_INT] = " unsigned unsignedint uint integer logical wchar int32 int32t uint32 "
                      "uint32t integer4 ",
    [CASE_TYPE_LONG] = " unsignedlong ulong longlong longlongint unsignedlonglong aint offset "
                       "count int64 int64t uint64 uint64t integer8 ",
    [CASE_TYPE_FLOAT] = " real real4 float32 ",
    [CASE_TYPE_DOUBLE] = " doubleprecision real8 float64 ",
};

static const char *without_mpi_prefix(const char *name)
{
    return g_ascii_strncasecmp(name, "mpi_", 4) == 0 ? name + 4 : name;
}

static int find_name(const char *what, const char *typed, const char *const *names,
                     const char *const *synonyms, GError **error)
{
    g_autofree char *folded = names_fold(without_mpi_prefix(typed));
    g_autofree char *word = g_strconcat(" ", folded, " ", NULL);
    for (int i = 0; names[i]; i++)
        if (synonyms[i] && strstr(synonyms[i], word))
            return i;
    return names_find(what, without_mpi_prefix(typed), names, error);
}

gboolean case_parse_collective(const char *name, CollCollective *collective, GError **error)
{
    const char *names[COLL_N_COLLECTIVES + 1] = {0};
    for (int i = 0; i < COLL_N_COLLECTIVES; i++)
        names[i] = coll_collectives[i].name;
    int found = find_name("collective", name, names, collective_synonyms, error);
    *collective = MAX(found, 0);
    return found >= 0;
}

gboolean case_parse_type(const char *name, CaseType *type, GError **error)
{
    const char *names[CASE_N_TYPES + 1] = {0};
    for (int i = 0; i < CASE_N_TYPES; i++)
        names[i] = case_types[i].name;
    g_autofree char *folded = names_fold(without_mpi_prefix(name));
    *type = CASE_TYPE_CHAR;
    if (g_regex_match_simple("complex|^longdouble|^2|^(float|double)int$", folded, G_REGEX_RAW, 0))
        return fail_input(error,
                          "there is no type like '%s'; use double, with a size in bytes in place "
                          "of a count",
                          name);
    int found = find_name("type", name, names, type_synonyms, error);
    *type = MAX(found, 0);
    return found >= 0;
}

CollChoice *case_parse_algorithm(CollCollective collective, const char *text, GError **error)
{
    char message[COLL_MESSAGE_SIZE];
    CollChoice *choice = coll_choice_parse(collective, text, message);
    if (!choice)
        fail_input(error, "%s", message);
    return choice;
}

const char *case_canonical_algorithm(CollCollective collective, const char *text, GError **error)
{
    g_autoptr(CollChoice) choice = case_parse_algorithm(collective, text, error);
    if (!choice)
        return NULL;
    char shortest[COLL_MESSAGE_SIZE];
    coll_choice_format(choice, shortest);
    return g_intern_string(shortest);
}
