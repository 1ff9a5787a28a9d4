#include "sim/case/declaration.h"

#include <string.h>

#include "algorithms/choice.h"
#include "algorithms/patterns/arithmetic.h"
#include "models/support/error.h"
#include "sim/case/circumstances.h"
#include "sim/case/layout.h"
#include "sim/support/names.h"

typedef enum {
    NEEDS_COMMUTATIVE,
    NEEDS_POWER_OF_TWO,
    NEEDS_EVEN_RANKS,
    NEEDS_TWO_RANKS,
    NEEDS_SEVERAL_RANKS,
    NEEDS_EQUAL_BLOCKS,
    NEEDS_INT_TOTAL,
    NEEDS_OUT_OF_PLACE,
    NEEDS_ROOT_ZERO,
    NEEDS_CONTIGUOUS,
    NEEDS_UNIFORM_TYPES,
    NEEDS_DATA,
    NEEDS_COUNT_AT_LEAST_RANKS,
    NEEDS_COUNT_MULTIPLE_OF_RANKS,
    NEEDS_EQUAL_NODES,
    NEEDS_BLOCK_PLACEMENT,
    N_NEEDS
} Need;

static const struct {
    const char *word, *text;
} needs[N_NEEDS] = {
    {"commutative", "a commutative operation"},
    {"power-of-two", "a power-of-two number of ranks"},
    {"even-ranks", "an even number of ranks"},
    {"two-ranks", "exactly two ranks"},
    {"several-ranks", "more than one rank"},
    {"equal-blocks", "equal blocks"},
    {"int-total", "at most 2147483647 bytes in all blocks together"},
    {"out-of-place", "separate buffers, without MPI_IN_PLACE"},
    {"root-zero", "root 0"},
    {"contiguous", "a datatype without gaps"},
    {"uniform-types", "the same datatype and count for every buffer on every rank"},
    {"data", "a count above 0"},
    {"count-at-least-ranks", "at least as many elements as ranks"},
    {"count-multiple-of-ranks", "a count that the number of ranks divides"},
    {"equal-nodes", "the same number of ranks on every node"},
    {"block-placement", "consecutive ranks on each node"},
};

const char *declaration_word(int bit)
{
    return needs[bit].word;
}

unsigned declaration_unmet(const Case *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    const CaseTypeInfo *type = &case_types[call->type];
    CollShape shape = case_shape(call);
    int ranks = call->ranks, ppn = MAX(call->mapping.ppn, 1);
    double blocks = info->send_per_rank || info->recv_per_rank ? ranks : 1;
    CaseLayouts layouts = call->circumstances[CIRCUMSTANCE_LAYOUTS];
    gboolean is_spaced = layouts >= LAYOUTS_SPACED_SEND && layouts <= LAYOUTS_SPACED_RANKS;
    const gboolean met[N_NEEDS] = {
        [NEEDS_COMMUTATIVE] = shape.commutative,
        [NEEDS_POWER_OF_TWO] = coll_is_power_of_two(ranks),
        [NEEDS_EVEN_RANKS] = ranks % 2 == 0,
        [NEEDS_TWO_RANKS] = ranks == 2,
        [NEEDS_SEVERAL_RANKS] = ranks > 1,
        [NEEDS_EQUAL_BLOCKS] = shape.equal_blocks,
        [NEEDS_INT_TOTAL] = blocks * (double)call->count * type->extent <= G_MAXINT,
        [NEEDS_OUT_OF_PLACE] = !call->in_place,
        [NEEDS_ROOT_ZERO] = call->root == 0,
        [NEEDS_CONTIGUOUS] = type->size == type->extent && !is_spaced,
        [NEEDS_UNIFORM_TYPES] = layouts == LAYOUTS_SAME,
        [NEEDS_DATA] = call->count > 0,
        [NEEDS_COUNT_AT_LEAST_RANKS] = call->count >= ranks,
        [NEEDS_COUNT_MULTIPLE_OF_RANKS] = call->count % ranks == 0,
        [NEEDS_EQUAL_NODES] = ranks <= ppn || ranks % ppn == 0,
        [NEEDS_BLOCK_PLACEMENT] =
            call->mapping.placement == PLACEMENT_BLOCK || ppn == 1 || ranks <= ppn};
    unsigned all = 0;
    for (Need need = 0; need < N_NEEDS; need++)
        all |= (unsigned)!met[need] << need;
    return all;
}

static gboolean read_needs(Declaration *declaration, const char *list, GError **error)
{
    const char *words[N_NEEDS + 1] = {0};
    for (Need need = 0; need < N_NEEDS; need++)
        words[need] = needs[need].word;
    g_auto(GStrv) entries = g_strsplit(list, ",", -1);
    for (char **entry = entries; *entry; entry++) {
        int need = names_find("restriction", g_strstrip(*entry), words, error);
        if (need < 0)
            return FALSE;
        declaration->needs |= 1U << need;
    }
    return TRUE;
}

static gboolean read_limits(CollParam *param, char *const texts[3], GError **error)
{
    int64_t preset = 0, *values[] = {&preset, &param->min, &param->max};
    for (int i = 0; i < 3; i++) {
        if (!coll_read_number(texts[i], TRUE, values[i]) || *values[i] > G_MAXINT)
            return fail_input(error, "'%s' is no whole number from 0 to %d", texts[i], G_MAXINT);
        if (!g_ascii_isdigit(texts[i][strlen(texts[i]) - 1]))
            param->kind = COLL_PARAM_BYTES;
    }
    if (preset < param->min || preset > param->max)
        return fail_input(error, "the default of %s lies outside its range", param->name);
    char text[COLL_MESSAGE_SIZE] = "";
    if (param->kind == COLL_PARAM_BYTES)
        coll_append_bytes(text, preset);
    else
        coll_append(text, "%d", (int)preset);
    param->preset = g_intern_string(text);
    return TRUE;
}

static gboolean read_parameter(Declaration *declaration, const char *text, GError **error)
{
    enum { NAME = 1, LIMITS, UNIT = LIMITS + 3, N_PARTS };
    g_auto(GStrv) parts = g_regex_split_simple(
        "^([a-z_]\\w{0,39})\\s*=\\s*(\\w+)\\s+in\\s+(\\w+)\\s*\\.\\.\\s*(\\w+)((?:\\s+bytes)?)$",
        text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (g_strv_length(parts) < N_PARTS)
        return fail_input(error, "write a parameter as in \"parameter radix = 4 in 2..16\"");
    CollParam param = {.name = g_intern_string(parts[NAME]),
                       .kind = *parts[UNIT] ? COLL_PARAM_BYTES : COLL_PARAM_NUMBER};
    for (int i = 0; i < declaration->n_params; i++)
        if (coll_same_name(declaration->params[i].name, param.name))
            return fail_input(error, "the parameter %s is declared twice", param.name);
    if (declaration->n_params == COLL_MAX_PARAMS)
        return fail_input(error, "a function may have up to %d parameters", COLL_MAX_PARAMS);
    if (!read_limits(&param, parts + LIMITS, error))
        return FALSE;
    declaration->params[declaration->n_params++] = param;
    return TRUE;
}

gboolean declaration_read(Declaration *declaration, const char *clause, GError **error)
{
    g_autofree char *word = g_strstrip(g_strdup(clause));
    char *rest = word + strcspn(word, " \t");
    if (*rest)
        *rest++ = '\0';
    int kind = names_find("declaration", word, (const char *[]){"needs", "parameter", NULL}, error);
    if (kind >= 0 && !*rest)
        return fail_input(error, "nothing follows \"%s\"", word);
    return kind >= 0 &&
           (kind == 0 ? read_needs : read_parameter)(declaration, g_strchug(rest), error);
}

typedef struct {
    Declaration declaration;
    CollAlgorithm descriptor;
} Registered;

/* By name. A file is loaded once for each engine, so an entry stays where it is. */
static GHashTable *registry;

void declaration_register(CollCollective collective, const char *function,
                          const Declaration *declaration)
{
    registry = registry ? registry : g_hash_table_new(g_str_hash, g_str_equal);
    function = g_intern_string(function);
    if (!g_hash_table_contains(registry, function))
        g_hash_table_insert(registry, (gpointer)function, g_new(Registered, 1));
    Registered *entry = g_hash_table_lookup(registry, function);
    *entry = (Registered){*declaration, {.collective = collective, .name = function}};
    for (int i = 0; i < declaration->n_params; i++)
        entry->descriptor.params[i] = &entry->declaration.params[i];
}

static const char *settings_of(const char *algorithm)
{
    const char *colon = algorithm + strcspn(algorithm, ":");
    return g_str_has_prefix(colon, "::") ? settings_of(colon + 2) : colon;
}

char *loaded_function_of(const char *algorithm)
{
    return g_strndup(algorithm, settings_of(algorithm) - algorithm);
}

gboolean loaded_has_settings(const char *algorithm)
{
    return *settings_of(algorithm) != '\0';
}

static const Registered *find(const char *algorithm)
{
    g_autofree char *function = loaded_function_of(algorithm);
    return registry ? g_hash_table_lookup(registry, function) : NULL;
}

const CollAlgorithm *loaded_descriptor(const char *algorithm)
{
    const Registered *entry = find(algorithm);
    return entry ? &entry->descriptor : NULL;
}

CollChoice *loaded_parse(const CollAlgorithm *descriptor, const char *algorithm, GError **error)
{
    char message[COLL_MESSAGE_SIZE];
    CollChoice *choice = coll_choice_parse_settings(descriptor, settings_of(algorithm), message);
    if (!choice)
        fail_input(error, "%s", message);
    return choice;
}

const char *loaded_unmet(const Case *call)
{
    const Registered *entry = find(call->algorithm);
    unsigned unmet = entry ? entry->declaration.needs & declaration_unmet(call) : 0;
    return unmet ? needs[g_bit_nth_lsf(unmet, -1)].text : layout_unmet_by_mpi(call);
}
