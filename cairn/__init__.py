import gc
import os
import sys

# One member's matrices are small: threads in the linear algebra only get in each other's way. This is set
# before numpy loads, however Cairn is started.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if sys.platform == "darwin":  # with this set, Python does not ask macOS for its proxies, which crashes a fork
    os.environ.setdefault("no_proxy", "localhost")
# Imports make millions of small tuples, and at its default the collector takes up to a third of the time.
gc.set_threshold(20_000)
