#include "html/page.h"

#include <float.h>
#include <math.h>

#include "base/output.h"
#include "base/printable.h"
#include "html/assets.h"

static void append_escaped(Text *html, const char *string)
{
    Text safe = {0};
    text_append_printable(&safe, string);
    for (const char *at = text_string(&safe); *at; at++) {
        if (strchr("&<>\"'", *at))
            text_printf(html, "&#%d;", *at);
        else
            text_append_bytes(html, at, 1);
    }
    html->failed |= safe.failed;
    text_free(&safe);
}

void page_add(Page *page, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *gap; (gap = strstr(markup, "{}")); markup = gap + strlen("{}")) {
        text_append_bytes(&page->body, markup, (size_t)(gap - markup));
        append_escaped(&page->body, va_arg(arguments, const char *));
    }
    text_append(&page->body, markup);
    va_end(arguments);
}

const char *page_format(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *string = arena_vprintf(&page->arena, format, arguments);
    va_end(arguments);
    return string;
}

const char *page_name(Page *page, const char *name)
{
    return printable(&page->arena, name);
}

const char *page_size(Page *page, uint64_t bytes)
{
    Text text = {0};
    text_append_size(&text, bytes);
    return text_finish(&text, &page->arena);
}

void page_add_figure(Page *page, const char *label, const char *value, const char *remark)
{
    page_add(page, "<div><dt>{}</dt><dd><b>{}</b> {}</dd></div>\n", label, value, remark);
}

void page_open_table(Page *page, const char *label, const char *columns)
{
    page_add(page, "<div class='table' role='region' tabindex='0' aria-label='{}'>", label);
    page_add(page, "<table><thead><tr>");
    while (*columns) {
        bool is_number = *columns == '#';
        columns += is_number;
        size_t length = strcspn(columns, "|");
        page_add(page,
                 is_number ? "<th scope='col' class='number'>{}</th>" : "<th scope='col'>{}</th>",
                 arena_strndup(&page->arena, columns, length));
        columns += length + (columns[length] == '|');
    }
    page_add(page, "</tr></thead><tbody>\n");
}

void page_add_number_cell(Page *page, double value, const char *text)
{
    double key = isnan(value) ? -FLT_MAX : fmax(-FLT_MAX, fmin(value, FLT_MAX));
    page_add(page, "<td class='number' data-value='{}'>{}</td>", page_format(page, "%.6g", key),
             text);
}

void page_close_table(Page *page, size_t rows)
{
    page_add(page, "</tbody></table></div>\n");
    if (rows > MOST_TABLE_ROWS)
        page_add(page, "<p class='aside'>{}</p>\n",
                 page_format(page, "These are the first %d of %zu.", MOST_TABLE_ROWS, rows));
}

static void add_head(Page *file, const Headline *headline)
{
    page_add(file,
             "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
             "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
             "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
             "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
             "<link rel='icon' href='data:,'>\n<title>{}: {}</title>\n<style>\n",
             headline->subject, headline->verdict);
    text_append(&file->body, (const char *)report_css);
    page_add(file, "</style>\n</head>\n");
}

/* A line breaks after an origin in brackets, rather than at an option's hyphens. */
static void add_preprocessing(Page *file, const char *story)
{
    page_add(file, "<p><b>Preprocessing:</b> <code>");
    while (*story) {
        size_t length = strcspn(story, ")");
        length += story[length] == ')';
        page_add(file, "<span>{}</span>", page_format(file, "%.*s", (int)length, story));
        story += length;
    }
    page_add(file, "</code></p>\n");
}

static void add_verdict(Page *file, const Headline *headline)
{
    static const char *const classes[] = {"good", "warning", "error", "note"};
    page_add(file, "<header id='verdict' class='{}'>\n", classes[headline->tone]);
    page_add(file, "<p class='aside'>{} &middot; <code>{}</code></p>\n", headline->tool,
             headline->subject);
    page_add(file, "<h1>{}</h1>\n<p>{}</p>\n", headline->verdict, headline->reason);
    if (headline->advice)
        page_add(file, "<p><b>What to do:</b> {}</p>\n", headline->advice);
    if (headline->preprocessing)
        add_preprocessing(file, headline->preprocessing);
    page_add(file, "</header>\n");
}

Status page_write(Page *page, const Headline *headline, const char *path, Error *error)
{
    TRY(arena_status(&page->arena, error));
    TRY(text_status(&page->body, error));
    Page file = {0};
    add_head(&file, headline);
    page_add(&file, "<body>\n");
    add_verdict(&file, headline);
    page_add(&file, "<main>\n");
    text_append(&file.body, text_string(&page->body));
    page_add(&file, "</main>\n<footer class='aside'>{} {}</footer>\n<script>\n", PACKAGE_NAME,
             PACKAGE_VERSION);
    text_append(&file.body, (const char *)report_js);
    page_add(&file, "</script>\n</body>\n</html>\n");

    file.body.failed |= file.arena.failed;
    Status status = text_status(&file.body, error);
    if (status == STATUS_OK)
        status = output_write_file(path, file.body.data, file.body.length, error);
    page_free(&file);
    return status;
}

void page_free(Page *page)
{
    text_free(&page->body);
    arena_free(&page->arena);
}
