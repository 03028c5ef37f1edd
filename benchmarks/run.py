"""Time wekabridge beside each peer, check that the answers agree, and print ratios and memory.

    python benchmarks/run.py [NAME ...] [--smote-jar JAR] [--mammography CSV] [--adult CSV]
                             [--released FOLDER] [--tenfold]

Each side runs in a process of its own. It runs three times, or up to 12 within ten seconds, and its
time is the median of the last three. A side that takes over 30 seconds runs once. Its memory is the
peak of that process, preparation included.
It needs Linux or macOS.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RELEASE = "Version 0.1.0"
#: Workload: its title, its peer, and how many times faster we aim to be.
RATIOS = {
    "remedies_cards": ("The six remedies on cards, 30,000 × 30, two folds", "Weka's own loop", 30),
    "remedies_largest": ("The six remedies on cards, 284,807 × 30, one fold", RELEASE, 2.5),
    "remedies_mammography": ("The six remedies on mammography, ten folds", "Weka's own loop", 6),
    "one_tree": ("One J48 on cards, 30,000 × 30", "scikit-learn's entropy tree", 5),
    "one_forest": ("RandomForest of 10 trees on cards", "--stock", 2),
    "network": ("MultilayerPerceptron on cards, 5,000 × 30", "--stock", 8),
    "logit_boost": ("The stack's LogitBoost on adult", "--stock", 3),
    "small_compare": ("compare credit-g, whole process", RELEASE, 1.5),
    "guards": ("compare credit-g with the guards, whole process", "--as-is", 0.91),
    "choosing": ("choose credit-g, whole process", RELEASE, 0.67),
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
#: Workload: the option that names a file which it needs. It finds it in a variable of that name.
NEEDS = {
    "smote_filter": "smote_jar",
    "remedies_mammography": "mammography",
    "logit_boost": "adult",
    **{name: "released" for name, (_, peer, _) in RATIOS.items() if peer == RELEASE},
}
FIXED_SIZE = {*NEEDS, "remedies_cards", "guards", "reasons"} - {"smote_filter"}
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
    least, most = (1, 1) if name in CEILINGS else (3, 12)
    while len(times) < most and (sum(times) < 10 or (len(times) < least and times[0] < 30)):
        del result
        start, cpu_start = time.perf_counter(), time.process_time()
        result = work()
        times.append(time.perf_counter() - start)
        cpu_times.append(time.process_time() - cpu_start)
    who = resource.RUSAGE_CHILDREN if name in WHOLE_PROCESSES else resource.RUSAGE_SELF
    peak = resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    seconds, cpu = (statistics.median(each[-3:]) for each in (times, cpu_times))
    report = {"seconds": seconds, "cpu": cpu, "first": times[0], "mb": peak}
    Path("report.json").write_text(json.dumps({**report, "answer": answer(result)}))


def measure(name, folder, *, scale=1, ours=True):
    command = [sys.executable, Path(__file__).resolve(), "--child", json.dumps([name, scale, ours])]
    environment = dict(os.environ)
    if not ours and NEEDS.get(name) == "released":
        environment["PYTHONPATH"] = environment["RELEASED"]
    child = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if child.returncode:
        raise SystemExit(f"{name} failed:\n{child.stderr[-3000:]}")
    return json.loads(Path(folder, "report.json").read_text())


def ratio_row(name, folder, *, tenfold):
    title, peer, target = RATIOS[name]
    if name in NEEDS and NEEDS[name].upper() not in os.environ:
        return [title, peer, f"not run: give --{NEEDS[name].replace('_', '-')}"], True
    ours, theirs = measure(name, folder), measure(name, folder, ours=False)
    ratio, agree = theirs["seconds"] / ours["seconds"], ours["answer"] == theirs["answer"]
    verdict = "ANSWERS DIFFER" if not agree else "met" if ratio >= target else "MISSED"
    cells = [
        title,
        peer,
        f"{ours['seconds']:.3g} ({ours['first']:.2g})",
        f"{theirs['seconds']:.3g} ({theirs['first']:.3g})",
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
    parser.add_argument("--adult", type=Path, help="the UCI adult data, as a CSV file")
    parser.add_argument("--released", type=Path, help="a checkout of version 0.1.0")
    parser.add_argument("--tenfold", action="store_true", help="run at ten times the size too")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        return measure_here(*json.loads(arguments.child))
    if unknown := set(arguments.names) - {*RATIOS, *CEILINGS}:
        parser.error(f"there is no workload {', '.join(unknown)}")
    for option in NEEDS.values():
        if path := getattr(arguments, option):
            os.environ[option.upper()] = str(path.resolve())
    names, all_agree = arguments.names or [*RATIOS, *CEILINGS], True
    header = [
        "Work",
        "Peer",
        "Ours, s (first run)",
        "Peer, s",
        "Ratio",
        "Target",
        "Peak MB, ours / peer",
    ]
    header += ["Tenfold: time, memory"] * arguments.tenfold
    print_row(header)
    print_row(["---"] * len(header))
    for name in filter(RATIOS.__contains__, names):
        with tempfile.TemporaryDirectory() as folder:
            cells, agree = ratio_row(name, folder, tenfold=arguments.tenfold)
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
