#!python
"""Prints the path of the ONNX Runtime library that `import onnxruntime` would use here.

The tools run this when they first need the runtime. The installer points the first line at the
environment's own Python. Nothing heavy is imported: the package is found, not loaded.
"""

import os
import sys
from importlib.util import find_spec

package = find_spec("onnxruntime")
for folder in (package and package.submodule_search_locations) or []:
    for parent, _, names in os.walk(os.path.join(folder, "capi")):
        for name in names:
            if name.startswith("libonnxruntime.so"):
                print(os.path.join(parent, name), end="")
                sys.exit(0)
sys.exit(1)
