"""The README's Python example, as it is written there."""

import re
from pathlib import Path

README = Path(__file__).parents[2] / "README.md"


def test_the_readmes_example_tunes_a_kernel_and_calls_it(capsys):
    (example,) = re.findall(r"(?s)```python\n(.*?)```", README.read_text())
    exec(example, {})  # noqa: S102

    assert re.fullmatch(r"\{'U': \d+} \[0. 1. 4. 9.]\n", capsys.readouterr().out)
