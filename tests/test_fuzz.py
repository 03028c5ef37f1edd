"""Seeded mutations of our own parsers' input: each gives a result or one of our errors.

Run as a script for a longer hunt: python tests/test_fuzz.py PARSER CASES SEED
"""

import io
import random
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pytest

import wekabridge as wb
from wekabridge.io._arff import reader
from wekabridge.jvm._scheme import build, parse
from wekabridge.metrics._costs import cost_matrix
from wekabridge.schemes._costs import with_checked_costs

ARFF = (
    "% note\n@relation 'r s'\n@attribute x real {2}\n@attribute c {a,'b c'}\n@attribute s string\n"
    '@attribute d date "dd MMM yy HH:mm z"\n@attribute b relational\n@attribute f integer\n@end '
    "b\n@data\n"
    "1.5,a,'t\\n\\101',\"03 Apr 01 12:00 PST\",'1\\n2',{3}\n{0 2,1 'b c',2 u,4 ?}\n?,?,?,?,?\n"
)
KEEL = (
    "@relation k\n@attribute x real[0,9]\n@attribute c {p, n}\n@inputs x\n@outputs c\n@data\n.5, "
    "p\n<null>, n\n2, n\n"
)
CSV = 'Title\n\nx;"a b";d;c\n1.234,5;u;13/01/2020;0\n;"v;w";14/01/2020;1\n3;NA;;1\n'
WEKA_CSV = "inst#,actual,predicted,error,distribution,\n1,2:b,1:a,+,*0.9,0.1\n2,1:a,1:a,,*1,0\n"
PLAIN_CSV = "row,fold,actual,predicted,weight,p_a,p_b\n0,0,a,a,1,0.9,0.1\n1,1,b,,2,0,0\n"
SCHEME = (
    'Vote -B "CostSensitiveClassifier -cost-matrix \\"[0 1; 5 0]\\" -W J48 -- -C 0.1" -B '
    '"FilteredClassifier -F \\"SMOTE -P 50\\"" -R MAJ'
)
PIECES = [
    *"'\"\\{}[],;%?@:=|- \n\r\t\x00é٣²",
    "-1",
    "0",
    "1e999",
    "9" * 30,
    "NaN",
    "--",
    "-W",
    "@data",
    "\ufeff",
]


def mutated(text, generator):
    for _ in range(generator.choice([1, 1, 2, 4])):
        start = generator.randrange(len(text) + 1)
        end = start + generator.choice([0, 0, 1, 1, 3, 12, 40])
        copied = text[generator.randrange(len(text) + 1) :][: generator.randrange(30)]
        middle = generator.choice(
            ["", generator.choice(PIECES), generator.choice(PIECES), copied, text[start:end] * 200]
        )
        text = text[:start] + middle + text[end:]
    return text


def parsers(folder):
    def saved(name, text):
        (folder / name).write_bytes(text.encode())
        return folder / name

    def read_arff(text, keel):
        reader._BULK_FROM_BYTES = 1 if len(text) % 2 else 1 << 30
        data = reader.read_arff(io.BytesIO(text.encode()), "f", keel=keel)
        data.save(folder / "again.arff")
        assert len(wb.load(folder / "again.arff")) == len(data)

    def read_costs(text):
        cost_matrix(saved("a.cost", text) if text.startswith("%") else text, ["a", "b"], np.ones(2))

    small = wb.Dataset.from_arrays(np.arange(12.0)[:, None], ["a", "b"] * 6)
    leaky = wb.SMOTE(k_neighbors=1).resample(small)
    return {
        "arff": ([ARFF], lambda text: read_arff(text, keel=False)),
        "keel": ([KEEL], lambda text: read_arff(text, keel=True)),
        "csv": ([CSV], lambda text: wb.load(saved("a.csv", text))),
        "predictions": (
            [WEKA_CSV, PLAIN_CSV],
            lambda text: wb.Predictions.from_csv(saved("a.csv", text)),
        ),
        "costs": (["[0 1; 5 0]", "a=2,b=3", "% c\n2 2\n0 1\n5 0\n"], read_costs),
        "scheme": (
            [SCHEME],
            lambda text: build(with_checked_costs(parse(text, "classifier"), ["a", "b"])),
        ),
        "result": (
            [wb.evaluate("J48", leaky, 2, costs="a=2", as_is=True).summary()],
            lambda text: wb.replay(text + "\n", small),
        ),
    }


#: Each child process takes one of these groups of parsers, with so many cases for each.
CASES = {
    "files": {"arff": 2000, "keel": 1000, "csv": 500, "predictions": 400},
    "settings": {"costs": 2000, "scheme": 500, "result": 80},
}


def fuzz(counts, seed):
    import resource

    warnings.simplefilter("ignore", wb.WekaBridgeWarning)
    wb.configure(heap="256m")
    with tempfile.TemporaryDirectory() as folder:
        known = parsers(Path(folder))
        resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
        for name, cases in counts.items():
            samples, read = known[name]
            generator, accepted = random.Random(seed), 0
            for _ in range(cases):
                text = mutated(generator.choice(samples), generator)
                try:
                    read(text)
                    accepted += 1
                except wb.WekaBridgeError:
                    pass
                except Exception as error:
                    error.add_note(f"{name} on {text!r}")
                    raise
            assert 0 < accepted < cases, name


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
@pytest.mark.parametrize("group", CASES)
def test_mutations_give_a_result_or_our_error(group):
    child = subprocess.run(
        [sys.executable, __file__, group], capture_output=True, text=True, timeout=300, check=False
    )
    assert child.returncode == 0, child.stderr[-3000:]


if __name__ == "__main__":
    if sys.argv[2:]:
        fuzz({sys.argv[1]: int(sys.argv[2])}, int(sys.argv[3]))
    else:
        fuzz(CASES[sys.argv[1]], 1)
