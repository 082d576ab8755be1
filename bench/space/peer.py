"""Times an installed Kernel Tuner's Searchspace, as Build.java times ours. Arguments: a tiny T1 file, the T1 file."""

import json
import sys
import time
from pathlib import Path

from kernel_tuner.searchspace import Searchspace


def variants(space):
    # A T1 file's values are Python, and this is how Kernel Tuner reads them.
    parameters = {parameter["Name"]: eval(parameter["Values"]) for parameter in space["TuningParameters"]}
    return Searchspace(parameters, [condition["Expression"] for condition in space["Conditions"]], 1024).size


tiny, real = (json.loads(Path(file).read_text())["ConfigurationSpace"] for file in sys.argv[1:])
variants(tiny)
processor, start = time.process_time(), time.perf_counter()
count = variants(real)
print(count, time.perf_counter() - start, time.process_time() - processor)
