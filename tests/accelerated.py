"""What the tests of the accelerators share: awkward tables, and comparisons with stock Weka."""

import struct
import zipfile

import numpy as np
import pytest

import wekabridge as wb
from support import REFERENCE, blobs, in_child, lenient, needs_reference, weka_object
from wekabridge.data._attribute import Attribute
from wekabridge.jvm._calls import ThreadPool, run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._storage import serialize
from wekabridge.jvm._transfer import from_java, ints, to_instances


def large(rows=2400):
    X, y = blobs((rows - 200, 200), columns=4)
    return wb.Dataset.from_arrays(X.round(2), y)


def on_public_data(test):
    """Gives the test each ``path`` of a public table, but for those of text."""
    paths = sorted(p for p in REFERENCE.glob("data/*/*") if not p.name.startswith("Reuters"))
    each = pytest.mark.parametrize("path", paths, ids=lambda path: path.name)
    return needs_reference(lenient(each(test)))


def assert_same_as_stock(line, data, test=None, threads=1):
    """Any size is accelerated here."""
    stock, training = weka_object(line), to_instances(data)
    fast = java("wekabridge.fast.Accelerators").accelerated(stock, False)
    assert b"wekabridge.fast." in raw(fast)
    rows, found = to_instances(test or data), []
    with ThreadPool(threads) as pool:
        for template in (stock, fast):
            (model,), _ = pool.run(
                [java("Learning").fit(template, training, ints(range(len(data))))]
            )
            tasks = [java("Learning").predict(model, rows, as_weka) for as_weka in (True, False)]
            scores = [from_java(pool.run([task])[0][0]).tobytes() for task in tasks]
            found.append((scores, serialize(model)))
    assert found[0] == found[1]


def assert_same_or_refused_alike(line, data, test=None):
    try:
        assert_same_as_stock(line, data, test)
    except wb.WekaBridgeError:
        stock, rows, refusals = weka_object(line), ints(range(len(data))), []
        for template in (stock, java("wekabridge.fast.Accelerators").accelerated(stock, False)):
            with pytest.raises(wb.WekaBridgeError) as refusal:
                run(java("Learning").fit(template, to_instances(data), rows))
            refusals.append(str(refusal.value))
        assert refusals[0] == refusals[1]


def assert_can_be_interrupted(line, data, inside):
    """Training is interrupted once it has reached our class of the given name."""
    fast = java("wekabridge.fast.Accelerators").accelerated(weka_object(line), False)
    fit = java("Learning").fit(fast, to_instances(data), ints(range(len(data))))
    task = java("java.util.concurrent.FutureTask")(fit)
    with ThreadPool() as pool:  # whose end interrupts, as after Ctrl-C
        pool._pool.submit(java("java.util.concurrent.Executors").callable(task), 0)
        while f"wekabridge.fast.{inside}" not in running_classes():
            assert not task.isDone()
    with pytest.raises(java("java.util.concurrent.ExecutionException"), match="Interrupted"):
        task.get(60, java("java.util.concurrent.TimeUnit").SECONDS)


def running_classes():
    stacks = java("java.lang.Thread").getAllStackTraces().values()
    return {str(frame.getClassName()) for stack in stacks for frame in stack}


def raw(model):
    sink = java("java.io.ByteArrayOutputStream")()
    java("weka.core.SerializationHelper").write(sink, model)
    return bytes(sink.toByteArray())


def awkward_tables(seed):
    """Training and test rows with ties, gaps, signed zeros, dates, labels and odd weights."""
    random = np.random.default_rng(seed)
    size, classes = int(random.choice([3, 12, 60, 250, 900])), int(random.integers(2, 5))
    codes = random.choice(classes, size + 20, p=random.dirichlet(np.ones(classes)))
    attributes, columns = [], []
    for index in range(random.integers(1, 7)):
        cells = random.normal(size=len(codes)) + codes * random.choice([0, 0.5, 2])
        kind = random.choice(["plain", "tied", "close", "huge", "date", "nominal", "flat"])
        attribute = Attribute(f"x{index}")
        if kind == "nominal":
            labels = int(random.choice([1, 2, 5, size]))
            attribute = Attribute(attribute.name, "nominal", tuple(map(str, range(labels))))
            cells = np.abs(cells * labels / 3).astype(int) % labels * 1.0
        elif kind == "date":
            attribute = Attribute(attribute.name, "date", date_format="yyyy-MM-dd")
            cells = np.round(cells * 9) * 86_400_000
        elif kind != "plain":
            cells = {
                "tied": cells.round(random.integers(0, 2)),  # which leaves zeros of both signs
                "close": cells.round(1) * 1e-4,
                "huge": 2.0**52 + cells.round(),
                "flat": cells * 0,
            }[kind]
        cells[
            random.random(len(cells))
            < random.choice([0, 0, 0.05, 0.4, 1], p=[0.3, 0.3, 0.2, 0.17, 0.03])
        ] = np.nan
        attributes.append(attribute)
        columns.append(cells)
    at = random.integers(len(columns) + 1)
    attributes.insert(at, Attribute("y", "nominal", tuple("abcd"[:classes])))
    columns.insert(at, np.where(random.random(len(codes)) < random.choice([0, 0.1]), np.nan, codes))
    weights = [
        np.ones(len(codes)),
        random.integers(0, 4, len(codes)) * 1.0,
        random.random(classes)[codes] * 3,
        random.lognormal(0, 2, len(codes)),
        random.choice([1e-9, 1e-6, 0.1, 1.3], len(codes)),
    ][random.integers(5)]
    values = np.column_stack(columns)
    return [
        wb.Dataset(tuple(attributes), values[rows], weights[rows], int(at))
        for rows in (slice(size), slice(size, None))
    ]


def assert_fault_is_caught(owner, constant, faulty, scheme, folder, member=None):
    """The fault is a changed number, or name of a method, in a copy of our jar."""
    if not isinstance(constant, bytes):
        constant, faulty = struct.pack(">d", constant), struct.pack(">d", faulty)
    with (
        zipfile.ZipFile(wb.class_path()[0]) as sound,
        zipfile.ZipFile(folder / "a.jar", "w") as jar,
    ):
        for name in sound.namelist():
            code = sound.read(name)
            if name.endswith(f"/{owner}.class"):
                assert constant in code
                code = code.replace(constant, faulty)
            jar.writestr(name, code)
    large().save(folder / "a.arff")
    code = f"""
        from wekabridge.jvm import _settings
        _settings.OUR_JAR = "a.jar"
        result = wb.evaluate({scheme!r}, "a.arff", 2)
        print("accelerators" in result.versions, wb.crosscheck(result, rerun=True).ok)
    """
    child = in_child(code, cwd=folder)
    assert child.stdout == "False True\n"
    assert f"accelerator for {member or scheme} did not give" in child.stderr
