/*
 * Building JSON with Jansson, which by itself refuses invalid UTF-8 and non-finite numbers.
 *
 * A Json remembers running out of memory: every function accepts the NULL that an earlier one
 * returned, and json_finish reports it. A zeroed Json is ready for use.
 */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>

#include "base/text.h"
#include "base/vector.h"

enum { JSON_FORMAT_VERSION = 1 };

typedef struct {
    json_t *root; /* an object, made on first use */
    bool failed;
} Json;

json_t *json_root(Json *json);
/* The root, with the "version" field that all our formats begin with. */
json_t *json_versioned_root(Json *json);

/* Each sets `key` of an object or, when `key` is NULL, appends to an array. */

/* These two return the new container, which its parent owns. */
json_t *json_add_object(Json *json, json_t *parent, const char *key);
json_t *json_add_array(Json *json, json_t *parent, const char *key);
/* NULL gives null. A byte that is not valid UTF-8 becomes the four characters \xNN. */
void json_add_string(Json *json, json_t *parent, const char *key, const char *string);
void json_add_strings(Json *json, json_t *parent, const char *key, StringList strings);
void json_add_int(Json *json, json_t *parent, const char *key, int64_t number);
/* What is not finite becomes "nan", "inf" or "-inf". */
void json_add_real(Json *json, json_t *parent, const char *key, double number);
void json_add_bool(Json *json, json_t *parent, const char *key, bool truth);
void json_add_null(Json *json, json_t *parent, const char *key);

/* Appends the document, indented and in ASCII, with a final newline; then discards it. */
Status json_finish(Text *text, Json *json, Error *error);
void json_discard(Json *json);

#endif
