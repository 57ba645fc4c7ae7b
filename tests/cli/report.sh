#!/usr/bin/env bash
# Opens each tool's --report in headless Chromium, with report.js to use it.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

browser=$(command -v chromium || command -v chromium-browser) || {
    echo "Chromium is not installed"
    exit 77
}
model=$FIXTURES/detector/model.onnx
images=$FIXTURES/detector/images

# visit REPORT [FLAG]...: leaves what report.js saw in `seen`. No host name resolves meanwhile.
visit() {
    {
        cat "$1"
        echo '<script>{' && cat "$SOURCES/tests/cli/report.js" && echo '}</script>'
    } >visited.html
    shift
    # Chromium's sandbox refuses root and many containers, and the page is our own.
    run 0 timeout 120 "$browser" --headless --no-sandbox --disable-gpu --user-data-dir=profile \
        --disable-background-networking --disable-component-update --no-proxy-server \
        --host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr \
        --virtual-time-budget=10000 --dump-dom "$@" "file://$PWD/visited.html"
    lacks err ':CONSOLE' # an error, or a request that the page's policy refused
    sed -n '/<pre id="results">/,/<\/pre>/p' out |
        sed 's/.*<pre id="results">//; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' >seen
    has seen finished
    if grep FAIL seen >&2; then fail "the page misbehaves"; fi
}

phone=--window-size=500,900 # the narrowest window that Chromium opens
dark=--blink-settings=preferredColorScheme=0

run 1 onnx-lint "$model" --report lint.html
visit lint.html
grep -q '^verdict: .* warning' seen || fail "the verdict counts no warning"
has seen 'warning mixed-range Concat'
has seen 'onnx-prune model.onnx'
has seen '/decode/Sigmoid'
has seen 'paper: rgb(255, 255, 255)'
lacks seen 'diagrams: 0'

# shellcheck source=tests/cli/hostile.sh
. "$SOURCES/tests/cli/hostile.sh"
write_hostile_model '<b>hostile.onnx'
run 2 onnx-lint '<b>hostile.onnx' missing.onnx --report hostile.html
visit hostile.html "$phone" "$dark"
has seen 'verdict: 1 unreadable model'
has seen '<b>hostile.onnx'
has seen 'paper: rgb(18, 22, 27)'
for shown in "${hostile_shown[@]}"; do has seen "$shown"; done
iconv -f UTF-8 -t UTF-8 hostile.html >/dev/null || fail "the page is not UTF-8"

run 0 onnx-quant "$model" --data "$images" --limit 24 -o int8.onnx --report quant.html --images
visit quant.html "$phone"
grep -q '^verdict: Passed: fidelity 0\.[0-9]* meets the minimum' seen || fail "no verdict on fidelity"
has seen 'images: 8'
has quant.html '<b>Preprocessing:</b> <code><span>--size 128x128'
has quant.html 'x smaller</b>'
has quant.html 'lost: only the original finds it'
has seen 'histograms: 6'
lacks quant.html "class='bar poor'" # no false alarm about a healthy layer
grep -q '^Error by layer: [1-9][0-9]* of' seen || fail "no error by layer"
grep -q '^Nodes that stayed float: [1-9] of [1-9][0-9] rows' seen || fail "no Sigmoid stayed float"
has quant.html '/decode/Sigmoid</td><td>Sigmoid</td><td>comes after the last learned layers'

run 0 onnx-diff "$model" int8.onnx --data "$images" --limit 8 --report diff.html
visit diff.html
has seen 'verdict: Passed'
has seen 'images: 0'
has seen 'Error by layer'
lacks diff.html 'base64'
lacks diff.html '000.jpg'

# Samples are ranked by their own fidelity. Only the bright pictures lose anything here.
head='meta task "none"; input x float32[1,3,8,8]'
sketch whole.onnx <<<"$head; y = Relu(x); output y"
sketch capped.onnx <<<"$head; const cap float32[] 0.5; y = Min(x, cap); output y"
run 0 onnx-diff whole.onnx capped.onnx --data "$images" --report ranked.html
sed -n 's|^<tr><td><b>\([0-9.]*\)</b></td><td>sample .*|\1|p' ranked.html >ranks
[ "$(wc -l <ranks)" = 8 ] || fail "the worst samples are not listed"
sort -c ranks || fail "they are not in order"
run 0 onnx-diff whole.onnx whole.onnx --data "$images" --report same.html
has same.html 'None is below 1.'
run 0 onnx-diff whole.onnx capped.onnx --data "$images" --report shown.html --images
visit shown.html "$phone"
has seen 'images: 4'
has shown.html "<b>$(head -n 1 ranks)</b>"

# A model that was calibrated in the dark, from its input on, misses some objects.
run 0 onnx-quant "$model" --data "$images" --limit 4 --scale 0.0013 \
    --without float-ends,choose-forms --min-fidelity 0 -o dim.onnx
run 0 onnx-diff "$model" dim.onnx --data "$images" --limit 8 --preset ultralytics --report lost.html
has lost.html '<h1>Failed: '
has lost.html "<polygon class='lost'"
run 0 onnx-diff dim.onnx "$model" --data "$images" --limit 8 --preset ultralytics --report new.html
has new.html "<polygon class='new'"
