/* The classic format is a stream of C integers. Lines mean nothing to the library, and it skips
 * whatever is neither a number nor a comment. */
#include <string.h>

#include "models/library/rules/rules_reader.h"

#define HEADER "rule-file-version-"
#define I64 G_GINT64_FORMAT

enum { QUOTED_LENGTH = 24, HEADER_SINCE = 50 };

typedef struct {
    gint64 value;
    int line;
} Number;

typedef struct {
    Rules *rules;
    GArray *numbers;
    guint next;
    int line; /* of the number taken last */
    gboolean has_fifth;
} RulesReader;

static char *quote_word(const char *word)
{
    g_autofree char *start = g_strndup(word, MIN(strcspn(word, " \t\r\n#"), QUOTED_LENGTH));
    return g_strescape(start, NULL);
}

/* Reads the numbers in one word, and reports a word that is more than a plain decimal number. */
static const char *scan_word(RulesReader *reader, const char *word, const char *end, int line)
{
    g_autoptr(GString) read_as = g_string_new(NULL);
    const char *at = word;
    while (at < end && !g_ascii_isspace(*at) && *at != '#') {
        char *after = NULL;
        gint64 value = g_ascii_strtoll(at, &after, 0);
        if (after > at) {
            g_array_append_vals(reader->numbers, &(Number){value, line}, 1);
            g_string_append_printf(read_as, "%s%" I64, read_as->len ? " and " : "", value);
        }
        at = MAX(after, at + 1);
    }
    g_autofree char *quoted = quote_word(word);
    g_autofree char *plain = g_strndup(word, at - word);
    g_strchomp(g_strdelimit(plain, ",;", ' '));
    if (!read_as->len)
        rules_report(reader->rules, FINDING_CAUTION, line,
                     "\"%s\" is skipped: only numbers count, and only # starts a comment", quoted);
    else if (!g_str_equal(plain, read_as->str) && !g_str_has_prefix(plain, "0x"))
        rules_report(reader->rules, FINDING_MISREAD, line, "\"%s\" is read as %s: %s", quoted,
                     read_as->str,
                     plain[0] == '0' && g_ascii_isdigit(plain[1])
                         ? "a leading 0 means octal"
                         : "write whole numbers, without unit suffixes");
    return at;
}

static void scan(RulesReader *reader, const char *at, const char *end)
{
    for (int line = 1; at < end;) {
        if (*at == '#') {
            const char *newline = memchr(at, '\n', end - at);
            at = newline ? newline : end;
        } else if (g_ascii_isspace(*at)) {
            line += *at++ == '\n';
        } else {
            at = scan_word(reader, at, end, line);
        }
    }
}

static int line_ahead(const RulesReader *reader, guint ahead)
{
    guint index = reader->next + ahead;
    return index < reader->numbers->len ? g_array_index(reader->numbers, Number, index).line : 0;
}

static gboolean take(RulesReader *reader, const char *what, gint64 *value)
{
    if (reader->next == reader->numbers->len)
        return rules_report(reader->rules, FINDING_DROPPED, reader->line,
                            "the file ends where %s should be: it is truncated, or a count is too "
                            "large",
                            what);
    const Number *number = &g_array_index(reader->numbers, Number, reader->next++);
    reader->line = number->line;
    *value = number->value;
    return *value >= 0 || rules_report(reader->rules, FINDING_DROPPED, reader->line,
                                       "%s is negative: %" I64, what, *value);
}

/* The library scans until a key is too large, so an entry holds from the largest key so far. */
static gint64 rising_key(RulesReader *reader, const char *what, gint64 key, gint64 largest)
{
    if (key < largest)
        rules_report(reader->rules, FINDING_MISREAD, reader->line,
                     "%s %" I64 " is out of order: it applies only from %" I64
                     ", where it hides the one before; write them in ascending order",
                     what, key, largest);
    return MAX(key, largest);
}

static gboolean read_rule(RulesReader *reader, RulesBlock *block)
{
    Rule rule = {.max_bytes = G_MAXINT64};
    gboolean starts_line = line_ahead(reader, 0) != reader->line;
    if (!take(reader, "a message size", &rule.min_bytes))
        return FALSE;
    rule.line = reader->line;
    if (block->rules->len == 0 && rule.min_bytes != 0)
        return rules_report(reader->rules, FINDING_DROPPED, rule.line,
                            "the first rule of a block must be for size 0, not %" I64,
                            rule.min_bytes);
    if (block->rules->len > 0) {
        Rule *previous = &g_array_index(block->rules, Rule, block->rules->len - 1);
        if (rule.min_bytes == previous->min_bytes)
            rules_report(reader->rules, FINDING_MISREAD, rule.line,
                         "size %" I64 " is repeated, so the rule before never applies",
                         rule.min_bytes);
        rule.min_bytes = rising_key(reader, "size", rule.min_bytes, previous->min_bytes);
        previous->max_bytes = rule.min_bytes - 1;
    }
    if (!take(reader, "an algorithm", &rule.id) || !take(reader, "a fan-out", &rule.faninout) ||
        !take(reader, "a segment size", &rule.segment))
        return FALSE;
    g_array_append_val(block->rules, rule);
    gboolean more_on_line = line_ahead(reader, 0) == reader->line;
    gint64 requests = 0;
    if (more_on_line && reader->has_fifth)
        return take(reader, "a number of requests", &requests);
    if (starts_line && more_on_line && reader->line == rule.line &&
        line_ahead(reader, 1) != rule.line)
        rules_report(reader->rules, FINDING_MISREAD, rule.line,
                     "a fifth number needs " HEADER "2; here it shifts all that follows");
    return TRUE;
}

/* Turns the first rank counts of a collective's blocks into the ranges that they serve. */
static void settle_ranks(Rules *rules, guint first)
{
    guint n_blocks = rules->blocks->len - first;
    if (n_blocks == 0)
        return;
    RulesBlock **blocks = (RulesBlock **)rules->blocks->pdata + first;
    gboolean one_off = rules->library->version >= OPEN_MPI_JSON_SINCE;
    if (blocks[0]->min_ranks > 2 && blocks[0]->rules->len > 0 &&
        (blocks[0]->rules->len > 1 || g_array_index(blocks[0]->rules, Rule, 0).id))
        rules_report(rules, FINDING_CAUTION, blocks[0]->line,
                     "%s: the block for %" I64 " ranks also applies to fewer; put a block with "
                     "algorithm 0 before it",
                     blocks[0]->collective, blocks[0]->min_ranks);
    if (one_off && n_blocks > 1)
        rules_report(rules, FINDING_MISREAD, blocks[1]->line,
                     "%s: %s applies each classic block one block early; use its JSON format",
                     blocks[0]->collective, rules->library->title);
    for (guint i = n_blocks - 1; i > 0; i--) {
        blocks[i]->min_ranks = blocks[i - one_off]->min_ranks;
        blocks[i - 1]->max_ranks = blocks[i]->min_ranks - 1;
    }
    blocks[0]->min_ranks = 0;
}

static void forget_collective(RulesReader *reader, const char *collective)
{
    GPtrArray *blocks = reader->rules->blocks;
    for (guint i = blocks->len; i-- > 0;) {
        if (((RulesBlock *)blocks->pdata[i])->collective != collective)
            continue;
        g_ptr_array_remove_index(blocks, i);
        rules_report(reader->rules, FINDING_MISREAD, reader->line,
                     "%s is given twice, and its earlier rules are lost", collective);
    }
}

static gboolean read_collective(RulesReader *reader)
{
    gint64 id = 0, n_blocks = 0, ranks = 0;
    if (!take(reader, "a collective's id", &id))
        return FALSE;
    if (id >= OPEN_MPI_N_COLLECTIVES)
        return rules_report(reader->rules, FINDING_DROPPED, reader->line,
                            "no collective has the id %" I64, id);
    forget_collective(reader, open_mpi_collectives[id]);
    if (!take(reader, "the number of blocks", &n_blocks))
        return FALSE;
    guint first = reader->rules->blocks->len;
    for (gint64 i = 0; i < n_blocks; i++) {
        gint64 key = 0, n_rules = 0;
        if (!take(reader, "a rank count", &key))
            return FALSE;
        RulesBlock *block = rules_add_block(reader->rules, (int)id, reader->line);
        block->min_ranks = ranks = rising_key(reader, "rank count", key, ranks);
        if (!take(reader, "the number of rules", &n_rules))
            return FALSE;
        for (gint64 j = 0; j < n_rules; j++) {
            if (!read_rule(reader, block))
                return FALSE;
        }
    }
    settle_ranks(reader->rules, first);
    return TRUE;
}

/* Moves `text` past a version header. Anywhere but in the first bytes of a file, and in older
 * releases, its "-2" is taken for a count. */
static gboolean read_header(RulesReader *reader, const char **text)
{
    g_autoptr(GRegex) header =
        g_regex_new("^[^#\n]*" HEADER "[0-9]", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    if (!g_regex_match(header, *text, 0, NULL))
        return TRUE;
    if (!g_str_has_prefix(*text, HEADER))
        return rules_report(reader->rules, FINDING_DROPPED, 1,
                            "the " HEADER "N header must be the very first bytes of the file");
    if (reader->rules->library->version < HEADER_SINCE)
        return rules_report(reader->rules, FINDING_DROPPED, 1,
                            "releases before 4.1.8 do not know the " HEADER "N header");
    char *after = NULL;
    reader->has_fifth = g_ascii_strtoll(*text + strlen(HEADER), &after, 10) > 1;
    *text = after;
    if (reader->rules->library->version == HEADER_SINCE)
        rules_report(reader->rules, FINDING_CAUTION, 1,
                     "releases before 5.0.7 drop a file with the " HEADER "N header");
    return TRUE;
}

gboolean rules_read_classic(Rules *rules, const char *text, gsize length)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(Number));
    RulesReader reader = {rules, numbers, .line = 1};
    const char *end = text + length, *byte_order_mark = "\xef\xbb\xbf";
    if (memchr(text, '\0', length))
        rules_report(rules, FINDING_MISREAD, 1,
                     "the file has zero bytes; in UTF-16 each digit is read as a number");
    if (!read_header(&reader, &text))
        return FALSE;
    scan(&reader, text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0),
         end);
    gint64 n_collectives = 0;
    if (!take(&reader, "the number of collectives", &n_collectives))
        return FALSE;
    if (n_collectives > OPEN_MPI_N_COLLECTIVES)
        return rules_report(rules, FINDING_DROPPED, reader.line,
                            "there cannot be %" I64 " collectives", n_collectives);
    for (gint64 i = 0; i < n_collectives; i++) {
        if (!read_collective(&reader))
            return FALSE;
    }
    if (reader.next < numbers->len)
        rules_report(rules, FINDING_MISREAD, line_ahead(&reader, 0),
                     "the rest of the file is ignored: a count before it is too small");
    return TRUE;
}
