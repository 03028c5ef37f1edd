"""Time wekabridge beside each peer, check that the answers agree, and print ratios and memory.

    python benchmarks/run.py [NAME ...] [--smote-jar JAR] [--mammography CSV] [--skip-tenfold]

Each side runs in a process of its own. Its time is the best of up to 12 runs, within about 16
seconds, and of at least two unless the first took over 30. Its memory is the peak of that process,
preparation included.
It needs Linux or macOS.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

#: Workload: its title, its peer, and how many times faster we aim to be.
RATIOS = {
    "remedies_cards": ("The six remedies on cards, 30,000 × 30, two folds", "Weka's own loop", 15),
    "remedies_mammography": ("The six remedies on mammography, ten folds", "Weka's own loop", 6),
    "one_tree": ("One J48 on cards, 30,000 × 30", "scikit-learn's entropy tree", 5),
    "one_forest": ("RandomForest of 10 trees on cards", "--stock", 2),
    "small_compare": ("compare credit-g, whole process", "--stock", 1),
    "guards": ("compare credit-g with the guards, whole process", "--as-is", 0.91),
    "choosing": ("choose credit-g, whole process", "compare --stock", 1 / 8),
    "reasons": ("Three reasons for each of credit-g's 1,000 rows", "predict_proba", 0.0034),
    "rus_boost": ("RUSBoost of ten J48 on cards, 30,000 × 30", "imbalanced-learn", 1),
    "under_bagging": ("UnderBagging of ten J48 on cards", "imbalanced-learn", 1),
    "to_instances": ("Array to Instances, 100,000 × 20", "python-weka-wrapper3", 100),
    "from_instances": ("Instances to array", "python-weka-wrapper3", 100),
    "predict_proba": ("J48 predict_proba, 100,000 × 20", "sklearn-weka-plugin", 500),
    "smote_filter": ("SMOTE 100%, 10,000 of 100,000 × 20", "Weka's SMOTE package", 300),
    "smote_resample": ("The same through fit_resample", "imbalanced-learn", 1),
    "smote_many_rows": ("SMOTE, 100,000 minority rows × 6", "imbalanced-learn", 1),
    "cross_validation": ("10-fold J48, 5,000 × 20", "crossValidateModel", 1.7),
    "experiment": ("A grid of 400 fits", "Weka's Experimenter", 1.7),
    "arff_read": ("ARFF read, 100,000 × 20", "liac-arff", 8),
    "arff_write": ("ARFF write, 100,000 × 20", "liac-arff", 4),
    "csv_numeric": ("CSV read, 100,000 × 20 numbers", "pandas", 0.5),
    "csv_mixed": ("CSV read, 100,000 × 20 mixed", "pandas", 0.5),
    "csv_typed": ("The same, with labels and times from both", "pandas", 0.5),
    "roc_area": ("ROC area, 1,000,000 rows", "scikit-learn", 8),
    "whole_process": ("evaluate credit-g, whole process", "a wrapper script", 1),
}
#: Workload: the variable that names a file which it needs, and the option that sets it.
NEEDS = {
    "smote_filter": ("SMOTE_JAR", "smote_jar"),
    "remedies_mammography": ("MAMMOGRAPHY", "mammography"),
}
FIXED_SIZE = {
    "remedies_cards",
    "remedies_mammography",
    "small_compare",
    "guards",
    "choosing",
    "reasons",
}
WHOLE_PROCESSES = {"whole_process", "small_compare", "guards", "choosing"}
#: Rows where only our side uses threads, so that the ratio of CPU times is shown too.
BY_CPU_TOO = {"remedies_cards", "remedies_mammography"}
#: Workload: its title, and the most memory that it should take, in MB.
CEILINGS = {
    "fraud_table": ("compare on cards, 284,807 × 30, ten folds", 4000),
    "guards_on_a_million": ("The guards against leaks on 1,000,000 × 20", 1000),
    "million_rows": ("1,000,000 × 20 from ARFF through a cross-checked NaiveBayes", 3000),
    "sparse_table": ("Sparse 20,000 × 50,000 at 0.1%: load, train, save", 1000),
}


def measure_here(name, scale, ours):
    import workloads

    work, answer = getattr(workloads, name)(scale, ours)
    times, cpu_times, result = [], [], None
    most = 1 if name in CEILINGS else 12
    while len(times) < most and sum(times) < (30 if len(times) == 1 else 16):
        del result
        start, cpu_start = time.perf_counter(), time.process_time()
        result = work()
        times.append(time.perf_counter() - start)
        cpu_times.append(time.process_time() - cpu_start)
    who = resource.RUSAGE_CHILDREN if name in WHOLE_PROCESSES else resource.RUSAGE_SELF
    peak = resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    report = {"seconds": min(times), "first": times[0], "mb": peak, "answer": answer(result)}
    Path("report.json").write_text(json.dumps({**report, "cpu": min(cpu_times)}))


def measure(name, folder, *, scale=1, ours=True):
    command = [sys.executable, Path(__file__).resolve(), "--child", json.dumps([name, scale, ours])]
    child = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if child.returncode:
        raise SystemExit(f"{name} failed:\n{child.stderr[-3000:]}")
    return json.loads(Path(folder, "report.json").read_text())


def ratio_row(name, folder, *, tenfold):
    title, peer, target = RATIOS[name]
    if name in NEEDS and NEEDS[name][0] not in os.environ:
        return [title, peer, f"not run: give --{NEEDS[name][1].replace('_', '-')}"], True
    ours, theirs = measure(name, folder), measure(name, folder, ours=False)
    ratio, agree = theirs["seconds"] / ours["seconds"], ours["answer"] == theirs["answer"]
    verdict = "ANSWERS DIFFER" if not agree else "met" if ratio >= target else "MISSED"
    cells = [
        title,
        peer,
        f"{ours['seconds']:.3g} ({ours['first']:.2g})",
        f"{theirs['seconds']:.3g} ({theirs['first']:.2g})",
    ]
    cells += [
        f"{ratio:,.{0 if ratio > 30 else 2}f}×"
        + (f" (CPU {theirs['cpu'] / ours['cpu']:.2f}×)" if name in BY_CPU_TOO else ""),
        f"{target}× {verdict}",
        f"{ours['mb']:,.0f} / {theirs['mb']:,.0f}",
    ]
    if tenfold and name not in FIXED_SIZE:
        large = measure(name, folder, scale=10)
        cells.append(f"{large['seconds'] / ours['seconds']:.1f}×, {large['mb'] / ours['mb']:.1f}×")
    return cells, agree


def print_row(cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join([*RATIOS, *CEILINGS]))
    parser.add_argument("--smote-jar", type=Path, help="the jar of Weka's SMOTE package")
    parser.add_argument("--mammography", type=Path, help="the mammography data, as a CSV file")
    parser.add_argument(
        "--skip-tenfold", action="store_true", help="leave out the runs at ten times the size"
    )
    parser.add_argument("--child", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        return measure_here(*json.loads(arguments.child))
    if unknown := set(arguments.names) - {*RATIOS, *CEILINGS}:
        parser.error(f"there is no workload {', '.join(unknown)}")
    for variable, option in NEEDS.values():
        if path := getattr(arguments, option):
            os.environ[variable] = str(path.resolve())
    names, all_agree = arguments.names or [*RATIOS, *CEILINGS], True
    header = [
        "Work",
        "Peer",
        "Ours, s: best (first)",
        "Peer, s",
        "Ratio",
        "Target",
        "Peak MB, ours / peer",
    ]
    header += ["Tenfold: time, memory"] * (not arguments.skip_tenfold)
    print_row(header)
    print_row(["---"] * len(header))
    for name in filter(RATIOS.__contains__, names):
        with tempfile.TemporaryDirectory() as folder:
            cells, agree = ratio_row(name, folder, tenfold=not arguments.skip_tenfold)
        print_row(cells)
        all_agree &= agree
    print("\n| Work | Seconds (CPU) | Peak MB | Target |\n| --- | --- | --- | --- |")
    for name in filter(CEILINGS.__contains__, names):
        with tempfile.TemporaryDirectory() as folder:
            ours, (title, ceiling) = measure(name, folder), CEILINGS[name]
        verdict = (
            "WRONG ANSWER" if not ours["answer"] else "met" if ours["mb"] < ceiling else "MISSED"
        )
        seconds = f"{ours['seconds']:,.1f} ({ours['cpu']:,.1f})"
        print_row([title, seconds, f"{ours['mb']:,.0f}", f"{ceiling:,} {verdict}"])
        all_agree &= ours["answer"]
    return int(not all_agree)


if __name__ == "__main__":
    sys.exit(main())
