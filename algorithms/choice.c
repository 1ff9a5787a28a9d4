/* Between a CollChoice and its text. */
#include "algorithms/choice.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The shortest setting, ":a=b", has four characters. */
enum { MAX_SETTINGS = COLL_MESSAGE_SIZE / 4, MAX_NAMES = 128 };

typedef struct {
    char *key, *value;
} Setting;

static CollChoice *build(CollCollective collective, const char *name, const Setting *settings,
                         int n_settings, char *message);

static void suggest(char *message, const char *typed, const char *const *names)
{
    const char *nearest = coll_nearest_name(typed, names);
    if (nearest) {
        coll_append(message, "; did you mean '%s'?", nearest);
        return;
    }
    for (int i = 0; names[i]; i++)
        coll_append(message, "%s%s", i == 0 ? "; choose from " : ", ", names[i]);
}

static void refuse_algorithm(CollCollective collective, const char *name, char *message)
{
    const char *names[MAX_NAMES + 1] = {NULL};
    int n_names = 0;
    for (const CollAlgorithm *const *entry = coll_catalog; *entry && n_names < MAX_NAMES; entry++)
        if ((*entry)->collective == collective)
            names[n_names++] = (*entry)->name;
    coll_append(message, "unknown %s algorithm '%.80s'", coll_collectives[collective].name, name);
    suggest(message, name, names);
}

/* The index of the parameter that `key` names, or -1. */
static int find_param(const CollAlgorithm *algorithm, const char *key, char *message)
{
    const char *names[COLL_MAX_PARAMS + 1] = {NULL};
    for (int i = 0; algorithm->params[i]; i++) {
        names[i] = algorithm->params[i]->name;
        if (coll_same_name(names[i], key))
            return i;
    }
    coll_append(message, "%s %s has no parameter '%.80s'",
                coll_collectives[algorithm->collective].name, algorithm->name, key);
    if (names[0])
        suggest(message, key, names);
    else
        coll_append(message, "; it takes none");
    return -1;
}

static bool read_word(const CollParam *param, const char *text, int64_t *value, char *message)
{
    for (*value = 0; param->words[*value]; ++*value)
        if (coll_same_name(param->words[*value], text))
            return true;
    coll_append(message, "unknown %s '%.80s'", param->name, text);
    suggest(message, text, param->words);
    return false;
}

static bool read_value(const CollParam *param, const char *text, int64_t *value, char *message)
{
    if (param->kind == COLL_PARAM_WORD)
        return read_word(param, text, value, message);
    bool bytes = param->kind == COLL_PARAM_BYTES;
    if (coll_read_number(text, bytes, value) && *value >= param->min && *value <= param->max)
        return true;
    coll_append(message, "%s must be a whole number%s from %" PRId64 " to %" PRId64 ", not '%.80s'",
                param->name, bytes ? " of bytes (such as 8192 or 8K)" : "", param->min, param->max,
                text);
    return false;
}

/* What the settings say about one parameter. */
typedef struct {
    const char *value;
    Setting inner[MAX_SETTINGS];
    int n_inner;
} Given;

static bool sort_setting(const CollAlgorithm *algorithm, Setting setting, Given *given,
                         char *message)
{
    char *dot = strchr(setting.key, '.');
    if (dot)
        *dot = '\0';
    int index = find_param(algorithm, setting.key, message);
    if (index < 0)
        return false;
    const CollParam *param = algorithm->params[index];
    given += index;
    if (dot && param->kind != COLL_PARAM_ALGORITHM)
        coll_append(message, "%s is not an algorithm, so it has no '%.80s'", param->name, dot + 1);
    else if (dot)
        given->inner[given->n_inner++] = (Setting){dot + 1, setting.value};
    else if (given->value)
        coll_append(message, "%s is given twice", param->name);
    else
        given->value = setting.value;
    return !*message;
}

/* The earlier inner algorithm that is the default of a parameter, or NULL. */
static const CollChoice *followed(const CollChoice *choice, const CollParam *param)
{
    char unused[COLL_MESSAGE_SIZE] = "";
    return param->follows ? choice->inner[find_param(choice->algorithm, param->preset, unused)]
                          : NULL;
}

static CollChoice *build_inner(const CollChoice *choice, const CollParam *param, const Given *given,
                               char *message)
{
    const CollChoice *model = followed(choice, param);
    bool named = given->value && !(model && coll_same_name(given->value, param->preset));
    if (model && !named && given->n_inner == 0) {
        char text[COLL_MESSAGE_SIZE];
        coll_choice_format(model, text);
        return coll_choice_parse(param->inner, text, message);
    }
    const char *preset = model ? model->algorithm->name : param->preset;
    return build(param->inner, named ? given->value : preset, given->inner, given->n_inner,
                 message);
}

static bool fill(CollChoice *choice, const Setting *settings, int n_settings, char *message)
{
    Given given[COLL_MAX_PARAMS] = {0};
    for (int i = 0; i < n_settings; i++)
        if (!sort_setting(choice->algorithm, settings[i], given, message))
            return false;
    for (int i = 0; choice->algorithm->params[i] && !*message; i++) {
        const CollParam *param = choice->algorithm->params[i];
        const char *value = given[i].value ? given[i].value : param->preset;
        if (param->kind == COLL_PARAM_ALGORITHM)
            choice->inner[i] = build_inner(choice, param, &given[i], message);
        else
            read_value(param, value, &choice->values[i], message);
    }
    return !*message;
}

static CollChoice *choose(const CollAlgorithm *algorithm, const Setting *settings, int n_settings,
                          char *message)
{
    CollChoice *choice = malloc(sizeof(*choice));
    if (!choice) {
        coll_append(message, "out of memory");
        return NULL;
    }
    *choice = (CollChoice){.algorithm = algorithm};
    if (fill(choice, settings, n_settings, message))
        return choice;
    coll_choice_free(choice);
    return NULL;
}

static CollChoice *build(CollCollective collective, const char *name, const Setting *settings,
                         int n_settings, char *message)
{
    const CollAlgorithm *algorithm = coll_algorithm_find(collective, name);
    if (!algorithm)
        refuse_algorithm(collective, name, message);
    return algorithm ? choose(algorithm, settings, n_settings, message) : NULL;
}

/* Ends `text` at the first `separator` and returns what follows it, or NULL. */
static char *cut(char *text, char separator)
{
    char *found = strchr(text, separator);
    if (found)
        *found++ = '\0';
    return found;
}

/* Without an `algorithm`, the text names one. */
static CollChoice *parse(CollCollective collective, const CollAlgorithm *algorithm,
                         const char *text, char *message)
{
    *message = '\0';
    if (strlen(text) >= COLL_MESSAGE_SIZE) {
        coll_append(message, "the algorithm '%.40s...' is longer than %d characters", text,
                    COLL_MESSAGE_SIZE - 1);
        return NULL;
    }
    char name[COLL_MESSAGE_SIZE] = "";
    coll_append(name, "%s", text);

    Setting settings[MAX_SETTINGS];
    int n_settings = 0;
    for (char *next = cut(name, ':'); next;) {
        char *key = next;
        next = cut(key, ':');
        char *value = cut(key, '=');
        if (!value || !*coll_trim(key) || !*coll_trim(value)) {
            coll_append(message, "in '%.200s', each ':' must be followed by NAME=VALUE", text);
            return NULL;
        }
        settings[n_settings++] = (Setting){coll_trim(key), coll_trim(value)};
    }
    return algorithm ? choose(algorithm, settings, n_settings, message)
                     : build(collective, coll_trim(name), settings, n_settings, message);
}

CollChoice *coll_choice_parse(CollCollective collective, const char *text,
                              char message[COLL_MESSAGE_SIZE])
{
    return parse(collective, NULL, text, message);
}

CollChoice *coll_choice_parse_settings(const CollAlgorithm *algorithm, const char *settings,
                                       char message[COLL_MESSAGE_SIZE])
{
    return parse(algorithm->collective, algorithm, settings, message);
}

void coll_choice_free(CollChoice *choice)
{
    if (!choice)
        return;
    for (int i = 0; i < COLL_MAX_PARAMS; i++)
        coll_choice_free(choice->inner[i]);
    free(choice);
}

static void format_value(const CollChoice *choice, int index, char text[COLL_MESSAGE_SIZE])
{
    const CollParam *param = choice->algorithm->params[index];
    if (param->kind == COLL_PARAM_ALGORITHM)
        coll_append(text, "%s", choice->inner[index]->algorithm->name);
    else if (param->kind == COLL_PARAM_WORD)
        coll_append(text, "%s", param->words[choice->values[index]]);
    else if (param->kind == COLL_PARAM_BYTES)
        coll_append_bytes(text, choice->values[index]);
    else
        coll_append(text, "%" PRId64, choice->values[index]);
}

static bool same_choice(const CollChoice *a, const CollChoice *b)
{
    bool same = a->algorithm == b->algorithm;
    for (int i = 0; same && a->algorithm->params[i]; i++)
        same = a->inner[i] ? same_choice(a->inner[i], b->inner[i]) : a->values[i] == b->values[i];
    return same;
}

static void format_settings(const CollChoice *choice, const char *prefix, char *text)
{
    for (int i = 0; choice->algorithm->params[i]; i++) {
        const CollParam *param = choice->algorithm->params[i];
        if (param->follows && same_choice(choice->inner[i], followed(choice, param)))
            continue;
        char value[COLL_MESSAGE_SIZE] = "";
        format_value(choice, i, value);
        if (strcmp(value, param->preset) != 0)
            coll_append(text, ":%s%s=%s", prefix, param->name, value);
        if (param->kind == COLL_PARAM_ALGORITHM) {
            char inner_prefix[COLL_MESSAGE_SIZE] = "";
            coll_append(inner_prefix, "%s%s.", prefix, param->name);
            format_settings(choice->inner[i], inner_prefix, text);
        }
    }
}

void coll_choice_format(const CollChoice *choice, char text[COLL_MESSAGE_SIZE])
{
    *text = '\0';
    coll_append(text, "%s", choice->algorithm->name);
    format_settings(choice, "", text);
}
