#include "base/json.h"

#include <math.h>

#include "base/printable.h"

/* Nine digits bring any float32 back. ASCII keeps control characters off a terminal. */
enum { DUMP_FLAGS = JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9) };

json_t *json_root(Json *json)
{
    if (!json->root && !json->failed)
        json->root = json_object();
    json->failed |= !json->root;
    return json->root;
}

json_t *json_versioned_root(Json *json)
{
    json_add_int(json, json_root(json), "version", JSON_FORMAT_VERSION);
    return json->root;
}

/* `string` itself if it is valid UTF-8, otherwise an escaped copy in `room`. */
static const char *as_utf8(Text *room, const char *string)
{
    const char *pending = string;
    while (*string) {
        uint32_t code;
        size_t length = utf8_decode(&code, string);
        string += length;
        if (length == 0) {
            text_append_bytes(room, pending, (size_t)(string - pending));
            text_printf(room, "\\x%02x", (uint8_t)*string);
            pending = ++string;
        }
    }
    if (room->length == 0)
        return pending;
    text_append(room, pending);
    return text_string(room);
}

/* Jansson takes over `item` even when it fails. */
static json_t *add(Json *json, json_t *parent, const char *key, json_t *item)
{
    Text room = {0};
    bool refused = key ? json_object_set_new_nocheck(parent, as_utf8(&room, key), item)
                       : json_array_append_new(parent, item);
    json->failed |= refused || room.failed;
    text_free(&room);
    return refused ? NULL : item;
}

json_t *json_add_object(Json *json, json_t *parent, const char *key)
{
    return add(json, parent, key, json_object());
}

json_t *json_add_array(Json *json, json_t *parent, const char *key)
{
    return add(json, parent, key, json_array());
}

void json_add_string(Json *json, json_t *parent, const char *key, const char *string)
{
    Text room = {0};
    add(json, parent, key, string ? json_string_nocheck(as_utf8(&room, string)) : json_null());
    json->failed |= room.failed;
    text_free(&room);
}

void json_add_strings(Json *json, json_t *parent, const char *key, StringList strings)
{
    json_t *array = json_add_array(json, parent, key);
    for (size_t i = 0; i < strings.count; i++)
        json_add_string(json, array, NULL, strings.items[i]);
}

void json_add_int(Json *json, json_t *parent, const char *key, int64_t number)
{
    add(json, parent, key, json_integer(number));
}

void json_add_real(Json *json, json_t *parent, const char *key, double number)
{
    if (isfinite(number))
        add(json, parent, key, json_real(number));
    else if (isnan(number))
        json_add_string(json, parent, key, "nan");
    else
        json_add_string(json, parent, key, number > 0 ? "inf" : "-inf");
}

void json_add_bool(Json *json, json_t *parent, const char *key, bool truth)
{
    add(json, parent, key, json_boolean(truth));
}

void json_add_null(Json *json, json_t *parent, const char *key)
{
    add(json, parent, key, json_null());
}

static int append_piece(const char *piece, size_t size, void *text)
{
    text_append_bytes(text, piece, size);
    return 0;
}

Status json_finish(Text *text, Json *json, Error *error)
{
    const json_t *root = json_root(json);
    text->failed |= json->failed || json_dump_callback(root, append_piece, text, DUMP_FLAGS) != 0;
    text_append(text, "\n");
    json_discard(json);
    return text_status(text, error);
}

void json_discard(Json *json)
{
    json_decref(json->root);
    *json = (Json){0};
}
