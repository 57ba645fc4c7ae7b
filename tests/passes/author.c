#include "tests/passes/author.h"

int pick(Author *author, int low, int high)
{
    return (int)random_between(&author->random, low, high);
}

const char *node(Author *author, const char *call)
{
    const char *name = FORMAT("v%d", author->names++);
    text_printf(&author->text, "%s = %s\n", name, call);
    return name;
}

const char *constant(Author *author, const char *contents)
{
    if (pick(author, 0, 3) == 0)
        return node(author, FORMAT("Constant() value=%s", contents));
    const char *name = FORMAT("k%d", author->names++);
    text_printf(&author->text, "const %s %s\n", name, contents);
    return name;
}

const char *integer(Author *author, int number)
{
    return constant(author, FORMAT("int64[1] %d", number));
}

const char *joined(const int *numbers, int count, const char *separator)
{
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = FORMAT("%s%s%d", text, i ? separator : "", numbers[i]);
    return text;
}

int count_of(const Activation *x)
{
    int count = 1;
    for (int i = 0; i < x->rank; i++)
        count *= x->dims[i];
    return count;
}
