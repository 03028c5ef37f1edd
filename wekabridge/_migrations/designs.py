"""The keys of test designs, which pickles and stores once knew only by their English names."""

from __future__ import annotations

import re

#: The first that fits counts. A splitter's or a column's name may follow, and holds anything.
_KEYS = {
    r"(\d+)-fold cross-validation keeping": r"group-folds:\1",
    r"(\d+)-fold cross-validation": r"folds:\1",
    r"leave-one-out": "loo",
    r"split \S+% train, remainder test, forward in time|\d+ folds forward in time": "time",
    r"split (\S+)% train, remainder test, keeping": r"group-split:\1",
    r"split (\S+)% train, remainder test, order preserved": r"ordered-split:\1",
    r"split (\S+)% train": r"split:\1",
    r"evaluation on the training set": "training",
    r"supplied test set": "test-set",
    r"the official (\S+?)(?:-fold)? partitions": r"partitions:\1",
}


def design_key(name: str, *, seeded: bool) -> str:
    name = re.sub(r"^\d+ repeats of ", "", name)
    for pattern, key in _KEYS.items():
        if found := re.match(pattern, name):
            return found.expand(key)
    return "splitter" if seeded else "given"
