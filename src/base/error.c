#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

static void append_cause(Error *error, const char *cause)
{
    size_t length = strlen(error->message);
    size_t room = sizeof error->message - length;
    if (snprintf(error->message + length, room, ": %s", cause) >= (int)room)
        memcpy(error->message + sizeof error->message - sizeof "...", "...", sizeof "...");
}

void error_set(Error *error, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    error->hint[0] = '\0';
}

void error_set_errno(Error *error, const char *format, ...)
{
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append_cause(error, cause);
    error->status = STATUS_IO;
    error->hint[0] = '\0';
}

Status error_prefix(Error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    memcpy(cause, error->message, sizeof cause);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    append_cause(error, cause);
    return error->status;
}

Status error_hint(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->hint, sizeof error->hint, format, arguments);
    va_end(arguments);
    return error->status;
}
