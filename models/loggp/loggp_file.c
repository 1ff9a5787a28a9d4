/* The model's JSON form, which users may write by hand. */
#include <stddef.h>

#include "models/loggp/loggp.h"
#include "models/loggp/node_file.h"
#include "models/support/error.h"
#include "models/support/json.h"
#include "models/support/lists.h"

#define FORMAT "collsim-loggp"
#define NANOSECOND 1e-9
#define MAX_NANOSECONDS 1e12

enum { FORMAT_VERSION = 1 };

const char *const loggp_sharing_names[] = {"serial", "shared", "unlimited", NULL};

typedef struct {
    const char *key;
    size_t offset;
    gboolean required;
    const char *falls_back_to; /* an earlier key; without one, an absent value is 0 */
} Parameter;

static const Parameter segment_parameters[] = {
    {"L_ns", offsetof(LoggpSegment, L), TRUE, NULL},
    {"g_ns", offsetof(LoggpSegment, g), TRUE, NULL},
    {"G_ns_per_byte", offsetof(LoggpSegment, G), TRUE, NULL},
    {"o_send_ns", offsetof(LoggpSegment, send.fixed), TRUE, NULL},
    {"o_receive_ns", offsetof(LoggpSegment, receive.fixed), TRUE, NULL},
    {"o_isend_ns", offsetof(LoggpSegment, isend.fixed), FALSE, "o_send_ns"},
    {"o_send_ns_per_byte", offsetof(LoggpSegment, send.per_byte), FALSE, NULL},
    {"o_receive_ns_per_byte", offsetof(LoggpSegment, receive.per_byte), FALSE, NULL},
    {"o_isend_ns_per_byte", offsetof(LoggpSegment, isend.per_byte), FALSE, "o_send_ns_per_byte"},
    {0}};

static const Parameter link_parameters[] = {
    {"handshake_ns", offsetof(LoggpLink, handshake), FALSE, NULL}, {0}};

static const Parameter model_parameters[] = {
    {"reduce_ns_per_byte", offsetof(LoggpModel, reduce_per_byte), FALSE, NULL},
    {"copy_ns_per_byte", offsetof(LoggpModel, copy_per_byte), FALSE, NULL},
    {0}};

/* Rounded to twelve digits, so that 1500 ns does not come out as 1499.9999999999998. */
static void write_parameters(JsonObject *object, const Parameter *parameters, const void *values)
{
    for (const Parameter *parameter = parameters; parameter->key; parameter++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(text, sizeof text, "%.12g",
                        G_STRUCT_MEMBER(double, values, parameter->offset) / NANOSECOND);
        json_object_set_double_member(object, parameter->key, g_ascii_strtod(text, NULL));
    }
}

static JsonObject *link_to_json(const LoggpLink *link)
{
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "link", loggp_sharing_names[link->sharing]);
    write_parameters(object, link_parameters, link);
    JsonArray *segments = json_array_new();
    for (int i = 0; i < link->n_segments; i++) {
        JsonObject *segment = json_object_new();
        json_object_set_int_member(segment, "min_bytes", link->segments[i].min_bytes);
        write_parameters(segment, segment_parameters, &link->segments[i]);
        json_array_add_object_element(segments, segment);
    }
    json_object_set_array_member(object, "segments", segments);
    return object;
}

static void write_effects(JsonObject *document, const LoggpEffects *effects)
{
    if (effects->send_queue)
        json_object_set_boolean_member(document, "send_queue", TRUE);
    if (effects->serial_exchange > 0)
        json_object_set_int_member(document, "serial_exchange_bytes", effects->serial_exchange);
    if (effects->memory.cache_speedup > 0) {
        json_object_set_int_member(document, "cache_bytes", effects->memory.cache_bytes);
        json_object_set_double_member(document, "cache_speedup", effects->memory.cache_speedup);
    }
    if (effects->memory.fresh_rate > 0)
        json_object_set_double_member(document, "fresh_bytes_per_second",
                                      effects->memory.fresh_rate);
}

JsonObject *loggp_model_to_json(const LoggpModel *model)
{
    JsonObject *document = json_document_new(FORMAT, FORMAT_VERSION);
    if (model->eager_limit != LOGGP_NO_EAGER_LIMIT)
        json_object_set_int_member(document, "eager_limit", model->eager_limit);
    write_parameters(document, model_parameters, model);
    write_effects(document, &model->effects);
    if (node_is_described(&model->effects.node))
        json_object_set_object_member(document, "node", node_to_json(model));
    json_object_set_object_member(document, "inter_node", link_to_json(&model->inter_node));
    if (model->intra_node.n_segments > 0)
        json_object_set_object_member(document, "intra_node", link_to_json(&model->intra_node));
    return document;
}

static gboolean refuse_unknown_keys(JsonObject *object, const Parameter *parameters,
                                    const char *const *other_keys, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)other_keys);
    for (const Parameter *parameter = parameters; parameter->key; parameter++)
        g_strv_builder_add(builder, parameter->key);
    g_auto(GStrv) known = g_strv_builder_end(builder);
    return json_check_keys(object, (const char *const *)known, error);
}

static gboolean read_parameters(JsonObject *object, const Parameter *parameters,
                                const char *const *other_keys, void *values, GError **error)
{
    if (!refuse_unknown_keys(object, parameters, other_keys, error))
        return FALSE;
    for (const Parameter *parameter = parameters; parameter->key; parameter++) {
        const char *key = parameter->key;
        if (parameter->falls_back_to && !json_object_has_member(object, key))
            key = parameter->falls_back_to;
        double nanoseconds = 0;
        if ((parameter->required || json_object_has_member(object, key)) &&
            !json_need_number(object, key, 0, MAX_NANOSECONDS, &nanoseconds, error))
            return FALSE;
        G_STRUCT_MEMBER(double, values, parameter->offset) = nanoseconds * NANOSECOND;
    }
    return TRUE;
}

static gboolean read_segment(JsonObject *object, LoggpLink *link, GError **error)
{
    LoggpSegment *segment = &link->segments[link->n_segments];
    gboolean is_first = link->n_segments++ == 0;
    if (!read_parameters(object, segment_parameters, (const char *[]){"min_bytes", NULL}, segment,
                         error))
        return FALSE;
    if ((!is_first || json_object_has_member(object, "min_bytes")) &&
        !json_need_int(object, "min_bytes", 0, G_MAXINT64, &segment->min_bytes, error))
        return FALSE;
    if (is_first && segment->min_bytes != 0)
        return fail_input(error, "the first segment must have \"min_bytes\" 0");
    if (!is_first && segment->min_bytes <= segment[-1].min_bytes)
        return fail_input(error, "\"min_bytes\" must be above the previous segment's");
    return TRUE;
}

static gboolean read_sharing(JsonObject *object, LoggpSharing *sharing, GError **error)
{
    const char *name = json_need_string(object, "link", error);
    if (!name)
        return FALSE;
    int found = list_find(loggp_sharing_names, name);
    *sharing = MAX(found, 0);
    return found >= 0 ||
           fail_input(error, "\"link\" is \"%s\"; it must be serial, shared or unlimited", name);
}

static gboolean read_link_members(JsonObject *object, LoggpLink *link, GError **error)
{
    if (!read_parameters(object, link_parameters, (const char *[]){"link", "segments", NULL}, link,
                         error) ||
        !read_sharing(object, &link->sharing, error))
        return FALSE;
    JsonArray *segments = json_need_objects(object, "segments", error);
    if (!segments)
        return FALSE;
    guint count = json_array_get_length(segments);
    if (count < 1 || count > LOGGP_MAX_SEGMENTS)
        return fail_input(error, "\"segments\" must have 1 to %d entries, not %u",
                          LOGGP_MAX_SEGMENTS, count);
    for (guint i = 0; i < count; i++) {
        if (!read_segment(json_array_get_object_element(segments, i), link, error)) {
            g_prefix_error(error, "segment %u: ", i + 1);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_link(JsonObject *document, const char *key, LoggpLink *link, GError **error)
{
    JsonObject *object = json_need_object(document, key, error);
    if (!object)
        return FALSE;
    if (!read_link_members(object, link, error)) {
        g_prefix_error(error, "%s: ", key);
        return FALSE;
    }
    return TRUE;
}

static gboolean optional_size(JsonObject *object, const char *key, gint64 min, gint64 *value,
                              GError **error)
{
    return !json_object_has_member(object, key) ||
           json_need_int(object, key, min, G_MAXINT64, value, error);
}

static gboolean optional_number(JsonObject *object, const char *key, double min, double *value,
                                GError **error)
{
    return !json_object_has_member(object, key) ||
           json_need_number(object, key, min, G_MAXDOUBLE, value, error);
}

static gboolean read_effects(JsonObject *document, LoggpEffects *effects, GError **error)
{
    MemoryModel *memory = &effects->memory;
    return (!json_object_has_member(document, "send_queue") ||
            json_need_boolean(document, "send_queue", &effects->send_queue, error)) &&
           optional_size(document, "serial_exchange_bytes", 1, &effects->serial_exchange, error) &&
           optional_size(document, "cache_bytes", 0, &memory->cache_bytes, error) &&
           optional_number(document, "cache_speedup", 1e-3, &memory->cache_speedup, error) &&
           optional_number(document, "fresh_bytes_per_second", 1, &memory->fresh_rate, error);
}

static gboolean read_node(JsonObject *document, LoggpModel *model, GError **error)
{
    JsonObject *object = json_need_object(document, "node", error);
    if (!object)
        return FALSE;
    if (!node_from_json(object, model, error)) {
        g_prefix_error(error, "node: ");
        return FALSE;
    }
    return TRUE;
}

gboolean loggp_model_from_json(JsonObject *document, LoggpModel *model, GError **error)
{
    static const char *const other_keys[] = {"format",
                                             "format_version",
                                             "description",
                                             "eager_limit",
                                             "inter_node",
                                             "intra_node",
                                             "fit",
                                             "send_queue",
                                             "serial_exchange_bytes",
                                             "cache_bytes",
                                             "cache_speedup",
                                             "fresh_bytes_per_second",
                                             "node",
                                             NULL};
    *model = (LoggpModel){.eager_limit = LOGGP_NO_EAGER_LIMIT};
    return read_parameters(document, model_parameters, other_keys, model, error) &&
           optional_size(document, "eager_limit", -1, &model->eager_limit, error) &&
           read_effects(document, &model->effects, error) &&
           (!json_object_has_member(document, "node") || read_node(document, model, error)) &&
           read_link(document, "inter_node", &model->inter_node, error) &&
           (!json_object_has_member(document, "intra_node") ||
            read_link(document, "intra_node", &model->intra_node, error));
}

JsonObject *loggp_document_read(const char *path, GError **error)
{
    g_autoptr(JsonNode) root = json_read_file(path, error);
    if (!root)
        return NULL;
    JsonObject *document = json_document_open(root, FORMAT, FORMAT_VERSION, error);
    LoggpModel model;
    if (!document || !loggp_model_from_json(document, &model, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return json_object_ref(document);
}

JsonArray *loggp_document_warnings(JsonObject *document)
{
    JsonArray *warnings = json_array_new();
    JsonObject *fit = json_need_object(document, "fit", NULL);
    JsonArray *stored = fit ? json_need_array(fit, "warnings", NULL) : NULL;
    for (guint i = 0; stored && i < json_array_get_length(stored); i++) {
        JsonNode *warning = json_array_get_element(stored, i);
        if (json_node_get_value_type(warning) == G_TYPE_STRING)
            json_array_add_element(warnings, json_node_copy(warning));
    }
    return warnings;
}
