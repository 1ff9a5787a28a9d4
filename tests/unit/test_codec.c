#include "sim/worker/jobs.h"

#include "models/support/error.h"
#include "sim/case/setup.h"

static JsonObject *parse(const char *text)
{
    g_autoptr(JsonNode) node = json_from_string(text, NULL);
    return json_node_dup_object(node);
}

static void test_zeros_travel_as_nothing_but_are_shown(void)
{
    Counters counters = {.bytes_sent = G_GINT64_CONSTANT(1) << 32};
    g_autofree char *text = codec_to_text(&counters_codec, &counters);
    g_assert_cmpstr(text, ==, "{\"bytes_sent\":4294967296}");
    g_autoptr(JsonObject) row = codec_show(&counters_codec, &counters, json_object_new());
    g_assert_cmpuint(json_object_get_size(row), ==, 6);
}

static void test_a_path_need_not_be_unicode(void)
{
    char *hosts[] = {"a", "b", NULL};
    g_autofree char *text =
        codec_to_text(&setup_codec, &(Setup){.platform = "/caf\xe9 100%.xml", .hosts = hosts});
    g_autoptr(JsonObject) object = parse(text);
    g_autoptr(Setup) setup = g_new0(Setup, 1);
    codec_decode(&setup_codec, object, setup);
    g_assert_cmpstr(setup->platform, ==, "/caf\xe9 100%.xml");
    g_assert_cmpstrv(setup->hosts, hosts);
    g_assert_null(setup->module);
}

static void test_an_empty_list_is_not_a_missing_one(void)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(TrafficPair));
    g_autofree char *text =
        codec_to_text(&time_job.reply, &(TimeReply){.time_us = 0.1 + 0.2, .traffic = none});
    g_autoptr(JsonObject) object = parse(text);
    TimeReply reply = {.head.codec = &time_job.reply};
    g_assert_true(reply_read(object, &reply, NULL));
    g_assert_cmpfloat(reply.time_us, ==, 0.1 + 0.2);
    g_assert_true(reply.traffic && reply.traffic->len == 0);
    g_assert_null(reply.links);
    reply_clear(&reply);
}

static void test_a_reply_carries_its_handlers_error(void)
{
    g_autoptr(JsonObject) object = parse("{\"error\":\"too few hosts\",\"code\":2}");
    g_auto(FitReply) reply = {.head.codec = &fit_job.reply};
    g_autoptr(GError) error = NULL;
    g_assert_false(reply_read(object, &reply, &error));
    g_assert_error(error, COLLSIM_ERROR, COLLSIM_ERROR_INPUT);
    g_assert_cmpstr(error->message, ==, "too few hosts");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/codec/zeros", test_zeros_travel_as_nothing_but_are_shown);
    g_test_add_func("/codec/path", test_a_path_need_not_be_unicode);
    g_test_add_func("/codec/empty-list", test_an_empty_list_is_not_a_missing_one);
    g_test_add_func("/codec/error", test_a_reply_carries_its_handlers_error);
    return g_test_run();
}
