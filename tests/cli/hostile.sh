# shellcheck shell=bash
# A model whose names would do harm if they were taken for markup. Each name is that of a node,
# a tensor, an operator and a size, and each empty weight is a finding.

# As sketch reads them, and as a picture or a page must show them.
hostile_names=(
    'q\"uote'"'"'s'
    $'back\\\\N\\\\l\\\\'
    '</svg><script>alert(1)</script>'
    '&amp;&lt;&bogus;]]>-->'
    '{a|<b>}%s%n{}'
    $'bell\a\e[2J\nline'
    $'bad\xff\xc0\xaf'
    $'\xe2\x80\xaeoverride'
    '名前 имя اسم'
    "long$(printf 'n%.0s' {1..40000})end"
)
# shellcheck disable=SC2034 # for the script that sources this one
hostile_shown=(
    'q"uote'"'"'s'
    "back\\N\\l\\"
    '</svg><script>alert(1)</script>'
    '&amp;&lt;&bogus;]]>-->'
    '{a|<b>}%s%n{}'
    'bell\x07\x1b[2J\x0aline'
    'bad\xff\xc0\xaf'
    '\xe2\x80\xaeoverride'
    '名前 имя اسم'
    'nnn...nnn'
)

write_hostile_model() {
    local name
    for name in "${hostile_names[@]}"; do
        echo "input \"i $name\" float32[\"$name\"]; const \"$name\" float32[0]"
        echo "\"$name\": \"c $name\" = Concat(\"$name\", \"i $name\") axis=0"
        echo "\"o $name\" = \"$name\"(\"c $name\"); output \"o $name\""
    done | sketch "$1"
}
