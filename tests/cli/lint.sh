#!/bin/bash
# shellcheck source=tests/cli/lib.sh
. "$SOURCES/tests/cli/lib.sh"

cp "$FIXTURES/detector/model.onnx" detector.onnx
sketch healthy.onnx <<'END'
input x float32[1,4,8,8]; const w float32[4,4,1,1] ~0.3; y = Conv(x, w); output y
END
sketch littered.onnx <<'END'
input x float32[2]; y = Relu(x); output y
const a float32[1] 1; const b float32[1] 1; const c float32[1] 1; const d float32[1] 1
END
sketch broken.onnx <<'END'
input x float32[2]; first: y = Add(x, ghost); output y
END
sketch noted.onnx <<'END'
input x float32[1000]; y = Softmax(x); output y
END

# Text
run 0 onnx-lint healthy.onnx
[ "$(cat out)" = "healthy.onnx: no findings" ] || fail "a healthy model is not quiet"
run 1 onnx-lint detector.onnx
has out "detector.onnx: warning[mixed-range]: Concat"
has out "onnx-prune detector.onnx --shield -o detector.pruned.onnx"
lacks out $'\033'
run 1 onnx-lint littered.onnx
has out "and 3 more, such as: nothing reads"
has out "littered.onnx: 4 warnings; onnx-prune repairs 4"

# The exit status
run 0 onnx-lint --fail-on error littered.onnx
run 1 onnx-lint --fail-on error broken.onnx
run 0 onnx-lint noted.onnx
run 1 onnx-lint --fail-on note noted.onnx
run 0 onnx-lint --exit-zero broken.onnx
run 1 onnx-lint broken.onnx healthy.onnx

# Choosing rules
run 0 onnx-lint --ignore unused-initializer littered.onnx
run 0 onnx-lint --select cycle,dead-node --select old-opset littered.onnx
run 1 onnx-lint --select cycle,unused-initializer littered.onnx
run 0 onnx-lint --select unused-initializer --ignore unused-initializer littered.onnx
run 2 onnx-lint --ignore mixed-rnage healthy.onnx
has err "did you mean 'mixed-range'?"
run 2 onnx-lint --target toaster healthy.onnx
has err tensorrt
run 2 onnx-lint
run 2 onnx-lint --list-rules healthy.onnx

# Files that are no models do not stop the others.
: >empty.onnx
head -c 100 detector.onnx >cut.onnx
echo "not a model" >text.onnx
for file in missing.onnx empty.onnx cut.onnx text.onnx; do
    run 2 onnx-lint --exit-zero "$file" healthy.onnx
    has err "$file"
    has out "healthy.onnx: no findings"
done

# JSON
run 2 onnx-lint --format json broken.onnx littered.onnx missing.onnx
holds out '.version == 1 and ([.models[].findings | length] == [1, 4, 0])'
holds out '.models[0].findings[0] | .rule == "undefined-value" and .severity == "error"
    and .graph == "main" and .node == "first" and .node_index == 0 and .tensor == "ghost"
    and .fix == null'
holds out '.models[1].findings[0] | .node == null and .node_index == null and .fix.safe
    and .fix.pass == "unused-initializers"'
holds out '(.models[2].error | contains("missing.onnx")) and (.models[0] | has("error") | not)'

# SARIF
cp broken.onnx "a b.onnx"
run 2 onnx-lint --format sarif "a b.onnx" missing.onnx
holds out '.version == "2.1.0" and (.runs | length) == 1'
holds out '.runs[0] | .tool.driver.rules[.results[0].ruleIndex].id == "undefined-value"'
holds out '.runs[0].results[0] | .level == "error" and (.locations[0]
    | .physicalLocation.artifactLocation.uri == "a%20b.onnx"
    and .logicalLocations[0].fullyQualifiedName == "main::first")'
holds out '.runs[0].invocations[0] | (.executionSuccessful | not)
    and (.toolExecutionNotifications | length) == 1'
run 0 onnx-lint --format sarif healthy.onnx
holds out '.runs[0] | .results == [] and .invocations[0].executionSuccessful'

# A shell reads the path in a suggested command back as it was.
for name in "it's \$(here) & there" $'bad\xff\033[31m\n\'\\' "-dash"; do
    cp littered.onnx "./$name.onnx"
    run 1 onnx-lint --format json -- "$name.onnx"
    eval "set -- $(jq -r '.models[0].findings[0].commands[0]' out)"
    [ "${2#./} ${4#./}" = "$name.onnx $name.pruned.onnx" ] || fail "misquoted: $*"
    run 1 onnx-lint -- "$name.onnx"
    lacks out $'\033'
done

# One source for the list, the explanations and the man page
page=$(dirname "$(command -v onnx-lint)")/generated/onnx-lint-rules.7
run 0 onnx-lint --list-rules
mv out rules
has rules "mixed-range"
while read -r rule severity _; do
    run 0 onnx-lint --explain "$rule"
    has out "$rule ($severity)"
    has out "What to do"
    has "$page" ".Ss $rule ($severity)"
done <rules
run 2 onnx-lint --explain dead-nodes
has err "did you mean 'dead-node'"

# What the shield hides is no longer a quantizer's concern.
run 0 onnx-prune --shield detector.onnx -o shielded.onnx
run 0 onnx-lint shielded.onnx

# The HTML report never takes the place of a model.
cp healthy.onnx kept.onnx
run 2 onnx-lint --report healthy.onnx broken.onnx
has err "healthy.onnx: holds a model"
same healthy.onnx kept.onnx
