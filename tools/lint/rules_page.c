/* Run by the build: writes onnx-lint-rules(7) from the rules themselves. */
#include <stdio.h>
#include <stdlib.h>

#include "report/manual.h"

int main(void)
{
    Text page = {0};
    text_append_rules_man_page(&page);
    bool written = !page.failed && fputs(text_string(&page), stdout) != EOF && fflush(stdout) == 0;
    text_free(&page);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
