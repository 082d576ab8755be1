"""Times Kernel Tuner's own examples under Kernel Tuner, one at a time. It needs PyOpenCL for those in OpenCL.

Set KERNEL_TUNER_ONLY to the five that took longest in kernel_tuner_examples.
"""

import examples


def run(session, sheet):
    for name in examples.chosen(session):
        outcome = examples.attempt(session, name, ours=False)
        sheet.add(f"{name}{'' if outcome.finished else f' ({outcome.message})'}; s", outcome.seconds)
