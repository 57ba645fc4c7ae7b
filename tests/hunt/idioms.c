#include "tests/hunt/idioms.h"

/*
 * $x is the input, and $c, $h and $w are its sizes. A name that begins with @ is made unique, and
 * the result is @y. Of <a|b|c>, one is drawn.
 */
static const char *const idioms[] = {
    /* Gelu, exact and fast, with or without a bias. */
    "const @b float32[<$w|1|$c,1,1>] ~0.3; const @r float32[] <1.4142135|1.5>\n"
    "const @o float32[] 1; const @h float32[] <0.5|0.5|0.6>; @a = Add($x, @b); @d = Div(@a, @r)\n"
    "@e = Erf(@d); @p = Add(@e, @o); @m = Mul(@a, @p); @y = Mul(@m, @h)",
    "const @k float32[<|1|1,1,1,1|$w>] <1.702|-2|0.5>; @m = Mul($x, @k); @s = Sigmoid(@m)\n"
    "@y = Mul(<$x, @s|@s, $x|@m, @s>)",
    "@s = Softplus($x); @t = Tanh(@s); @y = Mul($x, @t)",
    /* Normalizations, spelled out. */
    "const @e float32[] <0.01|0.1>; const @two float32[] <2|2|4>\n"
    "const @g float32[<$w|$w|1|$h,$w|$c,1,1>] ~1; const @b float32[<$w|$w|$h,1>] ~1\n"
    "@m = ReduceMean($x) axes=[<-1|-1|-1|1|2,3>]; @d = Sub($x, @m); @p = Pow(@d, @two)\n"
    "@v = ReduceMean(@p) axes=[<-1|-1|-1|1|2,3>]; @a = Add(@v, @e); @s = Sqrt(@a)\n"
    "@n = Div(@d, @s); @k = Mul(@n, @g); @y = Add(@k, @b)",
    "const @e float32[] 0.01; const @two float32[] <2|2|4>; const @g float32[<$w|$w|1|$c,1,1>] ~1\n"
    "@p = Pow($x, @two); @v = ReduceMean(@p) axes=[<-1|-1|1|2,3>]; @a = Add(@v, @e)\n"
    "@s = Sqrt(@a); @n = Div($x, @s); @y = Mul(@n, @g)",
    "const @g float32[$c] ~1; @y = InstanceNormalization($x, @g, @g) epsilon=0.01",
    /* Products with their scales, transposes and biases. */
    "const @m float32[$w,$w] ~0.3; const @k float32[<|1|1,1>] <4|-0.5>; @s = <Mul|Div>($x, @k)\n"
    "@p = MatMul(@s, @m); @y = <Mul|Div|Add|Sub>(@p, @k)",
    "const @m float32[$w,$w] ~0.3; const @b float32[<$w|1,$w|$h,$w|$h,1|1|$c,1,$w>] ~1\n"
    "@p = MatMul($x, @m); @a = Add(<@p, @b|@b, @p>); @y = <Relu|Tanh|Identity>(@a)",
    "@t = Transpose($x) perm=[0,1,3,2]; @s = Tanh($x); @p = MatMul(@s, @t)\n"
    "const @k float32[] 0.1; @q = Mul(@p, @k); @o = Softmax(@q) axis=<-1|2>; @y = MatMul(@o, $x)",
    /* What a Conv takes in. */
    "const @w float32[$c,$c,1,1] ~0.4; const @k float32[<$c,1,1|1,$c,1,1||$w|$h,1>] ~1\n"
    "@c = Conv($x, @w); @a = <Add|Mul>(<@c, @k|@k, @c>); @y = <Relu|Tanh|HardSigmoid|Elu>(@a)",
    "const @w float32[$c,$c,3,3] ~0.15; @c = Conv($x, @w) <auto_pad=\"SAME_LOWER\"|pads=[0,2,2,0]"
    "|pads=[2,2,2,2] dilations=[2,2]>\n"
    "@a = <Add|Sum>(@c, $x); @y = <Relu|Sigmoid|Identity>(@a)",
    "const @w float32[$c,$c,3,3] ~0.15; const @b float32[$c] ~0.3\n"
    "@y = ConvTranspose($x, @w, <@b|_>) pads=[1,1,1,1]",
    "const @w float32[$c,$c,3,3] ~0.15; const @p int64[8] 0 0 <1 1 0 0 1 1|0 2 0 0 2 0>\n"
    "const @f float32[] <0|0|1>; @b = Pad($x, @p, @f); @y = Conv(@b, @w)",
    /* Bounds, choices and reciprocals. */
    "const @l float32[] <-1|0|0.2>; const @u float32[] <0.3|6>; @r = Relu($x)\n"
    "@y = Clip(@r, <@l|_>, <@u|_>)",
    "const @k float32[<|$w>] 0.1; @l = Less($x, @k); @n = Not(@l); @y = Where(@n, <$x, @k|@k, $x>)",
    "const @o float32[<|1|$w>] <1|1|2>; const @k float32[] 2; @a = Abs($x); @p = Add(@a, @k)\n"
    "@d = Div(@o, @p); @y = Mul(<@d, $x|$x, @d>)",
    "const @s float32[<$c,1,1|1|$w>] ~0.3; @y = PRelu($x, @s)",
    /* What a Transpose is moved through. */
    "@t = Transpose($x) perm=[0,2,3,1]; @r = <ReduceMax|ReduceMean|ReduceL2>(@t) "
    "axes=[<1|-1|1,2>]\n"
    "@s = Sub(@t, @r); @y = Transpose(@s) perm=[0,3,1,2]",
    "@t = Transpose($x) perm=[0,2,3,1]; @s = <Softmax|LogSoftmax>(@t) axis=<1|2|-1>\n"
    "@y = Transpose(@s) perm=[0,3,1,2]",
    "const @z float32[4] 1 1 2 2; @r = Resize($x, _, @z) <mode=\"linear\"|nearest_mode=\"floor\""
    "|nearest_mode=\"ceil\"> "
    "coordinate_transformation_mode=\"<asymmetric|align_corners|half_pixel>\"\n"
    "@y = <Max|Average>Pool(@r) kernel_shape=[2,2] strides=[2,2]",
    "@y = <Max|Average>Pool($x) kernel_shape=[<2,2|3,3|2,3>] auto_pad=\"SAME_<UPPER|LOWER>\"",
    "@y = AveragePool($x) kernel_shape=[3,3] pads=[<0,0,2,2|2,1,0,1|2,0,0,2>] "
    "count_include_pad=<0|1>",
    "const @p int64[8] 0 0 1 1 0 0 1 1; @a = Pad($x, @p); @b = <Identity|Dropout|Relu>(@a)\n"
    "@y = <Max|Average>Pool(@b) kernel_shape=[3,3]",
    "const @p int64[8] 0 0 1 0 0 0 1 0; @a = Pad($x, @p)\n"
    "@y = AveragePool(@a) kernel_shape=[3,1] count_include_pad=<0|1>",
    "@y = AveragePool($x) kernel_shape=[3,1] pads=[1,0,1,0] count_include_pad=1",
    /* Gathers that become a Split or a Slice. */
    "const @i int64[<|1>] 0; const @j int64[<|1>] <1|-1>; @a = Gather($x, @i) axis=1\n"
    "@b = Gather($x, @j) axis=1; @p = ReduceMax(@a) keepdims=0; @q = ReduceMin(@b) keepdims=0\n"
    "@s = Add($x, @p); @y = Add(@s, @q)",
};

/* Appends one of the choices that begin at `at`, and returns where they end. */
static const char *draw_choice(Text *text, Author *author, const char *at)
{
    const char *end = strchr(at, '>');
    int bars = 0;
    for (const char *c = at; c < end; c++)
        bars += *c == '|';
    for (int skipped = pick(author, 0, bars); skipped > 0; skipped--)
        at = strchr(at, '|') + 1;
    text_printf(text, "%.*s", (int)strcspn(at, "|>"), at);
    return end;
}

void apply_idiom(Author *author, Activation *x)
{
    static const char sizes[] = "chw";
    Text drawn = {0};
    for (const char *at = idioms[pick(author, 0, COUNT_OF(idioms) - 1)]; *at; at++)
        if (*at == '<')
            at = draw_choice(&drawn, author, at + 1);
        else
            text_printf(&drawn, "%c", *at);
    int number = author->names++;
    for (const char *at = text_finish(&drawn, &test_arena); *at; at++)
        if (*at == '@')
            text_printf(&author->text, "i%d", number);
        else if (*at != '$')
            text_printf(&author->text, "%c", *at);
        else if (*++at == 'x')
            text_append(&author->text, x->name);
        else
            text_printf(&author->text, "%d", x->dims[strchr(sizes, *at) - sizes]);
    text_append(&author->text, "\n");
    x->name = FORMAT("i%dy", number);
}
