#!/usr/bin/env bash
# onnx-dot: formats, views, refusals, and names that must stay text.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

model=$FIXTURES/detector/model.onnx

# words FILE.svg: checks that it is well formed, and leaves its text in `words`.
words() { xmllint --nonet --xpath 'string(/*)' "$1" >words || fail "$1 is not XML"; }

# The format follows the extension.
run 0 onnx-dot "$model"
has out 'digraph model {'
run 0 onnx-dot "$model" -o m.dot
same out /dev/null
run 0 onnx-dot "$model" -o m.png
[ "$(head -c 4 m.png | tail -c 3)" = PNG ] || fail "m.png is no PNG"
run 0 onnx-dot "$model" -o m.PDF
[ "$(head -c 4 m.PDF)" = %PDF ] || fail "m.PDF is no PDF"
run 2 onnx-dot "$model" -o m.jpg
has err '.dot, .svg, .png or .pdf'
absent m.jpg

# The overview has blocks and findings, fits a screen, and is the same every time.
run 0 onnx-dot "$model" -o m.svg
words m.svg
has words 'coarse_head'
has words 'warning: mixed-range'
has words 'float32[1,7,320]'
lacks words '/decode/Sigmoid'
read -r _ _ width height <<<"$(xmllint --nonet --xpath 'string(/*/@viewBox)' m.svg)"
((${width%.*} < 1440 && ${height%.*} < 900)) || fail "the overview is $width by $height"
run 0 onnx-dot "$model" -o again.svg
same m.svg again.svg

run 0 onnx-dot "$model" --all -o all.svg
has all.svg '/decode/Sigmoid'
run 0 onnx-dot "$model" --around neck
has out '/neck/up/Resize'
lacks out '/decode/Sigmoid'
lacks out 'mixed-range'

# A finding comes with its cause, its command and a legend.
run 0 onnx-dot "$model" --finding mixed-range -o cause.svg
words cause.svg
has words '/decode/Sigmoid'
has words '0 to 1'
has words '--shield'
has words 'leads to the finding'
lacks words '/stem/'
run 2 onnx-dot "$model" --finding cycle
has err 'has no finding of cycle'
has err 'mixed-range'
run 2 onnx-dot "$model" --finding mixed-rnage
has err "did you mean 'mixed-range'"

# Names from ONNX Runtime's errors, and near misses.
run 0 onnx-dot "$model" --around /decode/Sigmoid_output_0_ReduceMax
has out 'around /decode/Sigmoid_output_0'
run 2 onnx-dot "$model" --around /decode/Sigmod -o miss.svg
has err "did you mean '/decode/Sigmoid'"
absent miss.svg

# A repair.
run 0 onnx-prune "$model" --shield -o shielded.onnx
run 0 onnx-dot "$model" --diff shielded.onnx --all -o repair.svg
words repair.svg
has words '+ If'
has words 'then_branch of If'
run 0 onnx-dot "$model" --diff shielded.onnx --around /decode/Concat_2 --depth 1
has out 'moved into a subgraph'
lacks out '/neck/'

# Many changes open as an overview that counts them.
chain() {
    echo 'input v0 float32[4]; output v60'
    for i in {0..59}; do echo "\"/b$((i / 10))/$1$i\": v$((i + 1)) = $1(v$i)"; done
}
chain Abs | sketch before.onnx
chain Neg | sketch after.onnx
run 0 onnx-dot before.onnx --diff after.onnx
has out 'An overview'
has out '60 removed, 60 added'
has out ' 10 removed<'
has out '+ 10 added<'

# Bad usage and bad input.
run 2 onnx-dot "$model" --depth 1
run 2 onnx-dot "$model" --finding mixed-range --around images
run 2 onnx-dot missing.onnx
has err 'missing.onnx'
head -c 1000 "$model" >cut.onnx
run 2 onnx-dot "$model" --diff cut.onnx -o cut.svg
has err 'cut.onnx'
absent cut.svg
cp "$model" model.svg
run 2 onnx-dot model.svg -o model.svg
same model.svg "$model"

# Hostile names, on every kind of thing that has one.
# shellcheck source=tests/cli/hostile.sh
. "$SOURCES/tests/cli/hostile.sh"
write_hostile_model hostile.onnx
for format in dot svg png pdf; do
    run 0 onnx-dot hostile.onnx --all -o "hostile.$format"
    same err /dev/null
done
[ "$(wc -c <hostile.dot)" -lt 100000 ] || fail "a long name was not shortened"
pictures=(hostile.svg)
if command -v dot >/dev/null; then
    run 0 dot -Tsvg hostile.dot -o through-dot.svg
    pictures+=(through-dot.svg)
fi
for picture in "${pictures[@]}"; do
    words "$picture"
    for shown in "${hostile_shown[@]}"; do has words "$shown"; done
    lacks "$picture" '<script'
done
