"""Other people's jars that tests use. Run this file to have Maven fetch them."""

import hashlib
import shutil
import subprocess
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "build" / "jars"
#: The SHA-256 digest of each.
JARS = {
    "nz.ac.waikato.cms.weka:weka-stable:3.8.6": (
        "932ea2f342b58fe45736389e9c426d5b5955e610d1f5f6485117f532068915e9"
    ),
    "nz.ac.waikato.cms.weka:weka-stable:3.8.7": (
        "af190b26a22051aeafc0483772faebf4b378d0ebda7b338feb3c34206b812b24"
    ),
    "nz.ac.waikato.cms.weka:SMOTE:1.0.3": (
        "a562c27711762b058c694b2a942ba28786c714ea6b9f4de186f55d69ad8d9842"
    ),
    "nz.ac.waikato.cms.weka:LibSVM:1.0.10": (
        "e48695216a72d7a2e53d7cada780a2281ee516d5271ac17654f41ec07b6f6577"
    ),
    "nz.ac.waikato.cms.weka:rotationForest:1.0.3": (
        "571bf246a2287724b5beaead9bc7657354e4e5f95e46d9d452347c0f6d9119c1"
    ),
    "nz.ac.waikato.cms.weka.thirdparty:bounce:0.18": (
        "bffff1505335c02256b7ab2ccffbe4aa4d3ac9fe14c17557809b7c9d99d666ca"
    ),
    "tw.edu.ntu.csie:libsvm:3.25": (
        "2ed2b368baff4d352f43e27d9d7933eb9e84991aa118cd8c6fb8681c41410a08"
    ),
}


def path_of(artifact):
    _, name, version = artifact.split(":")
    return FOLDER / f"{name}-{version}.jar"


def is_sound(artifact):
    path = path_of(artifact)
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == JARS[artifact]


def fetch(artifact):
    if not (maven := shutil.which("mvn")):
        raise SystemExit("Install Maven, which fetches the jars.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    path_of(artifact).unlink(missing_ok=True)
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy"
    options = [f"-Dartifact={artifact}", f"-DoutputDirectory={FOLDER}"]
    subprocess.run([maven, "-q", "-B", goal, *options], cwd=FOLDER, check=True)
    if not is_sound(artifact):
        path_of(artifact).unlink()
        raise SystemExit(f"{artifact} does not have the expected checksum.")


if __name__ == "__main__":
    for wanted in JARS:
        if not is_sound(wanted):
            fetch(wanted)
