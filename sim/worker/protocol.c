#include "sim/worker/protocol.h"

#include "models/support/error.h"
#include "sim/support/ending.h"

const Codec request_head_codec = CODEC(RequestHead, FIELD(RequestHead, job));
const Codec reply_head_codec = CODEC(ReplyHead, FIELD(ReplyHead, died), FIELD(ReplyHead, killed),
                                     FIELD(ReplyHead, error), FIELD(ReplyHead, code));
const Codec setup_reply_codec = REPLY_CODEC(
    SetupReply, FIELD(SetupReply, settings), FIELD(SetupReply, notes), FIELD(SetupReply, hosts),
    FIELD(SetupReply, fingerprint), FIELD(SetupReply, impurity));

void setup_reply_add_note(SetupReply *reply, const char *text)
{
    guint count = reply->notes ? g_strv_length(reply->notes) : 0;
    reply->notes = g_renew(char *, reply->notes, count + 2);
    reply->notes[count] = g_strdup(text);
    reply->notes[count + 1] = NULL;
}

gboolean reply_read(JsonObject *object, gpointer reply, GError **error)
{
    const ReplyHead *head = reply;
    codec_decode(head->codec, object, reply);
    if (head->error)
        g_set_error_literal(error, COLLSIM_ERROR, head->code, head->error);
    return head->error == NULL;
}

JsonObject *reply_of_death(int wait_status, int log, gboolean killed)
{
    g_autofree char *how = ending_describe(wait_status, log);
    return codec_encode(&reply_head_codec, &(ReplyHead){.died = how, .killed = killed});
}

void reply_clear(gpointer reply)
{
    if (((ReplyHead *)reply)->codec)
        codec_clear(((ReplyHead *)reply)->codec, reply);
}
