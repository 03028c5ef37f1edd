"""Build wekabridge/jvm/wekabridge.jar from java/src, reproducibly: python java/build.py"""

import argparse
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "src"
JAR = SOURCES.parent.parent / "wekabridge" / "jvm" / "wekabridge.jar"
#: Other versions of javac write other bytes, so the committed jar could not be checked.
JAVAC_VERSION = 17


def source_files() -> list[Path]:
    return sorted(SOURCES.rglob("*.java"), key=Path.as_posix)


def source_digest() -> str:
    """Identify the sources, so that a stale jar is found without a compiler."""
    digest = hashlib.blake2b(digest_size=20)
    for path in source_files():
        digest.update(path.relative_to(SOURCES).as_posix().encode())
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()


def compiler() -> str:
    """The javac of the right version: on the path, in JAVA_HOME or where Linux installs it."""
    homes = [*filter(None, [os.environ.get("JAVA_HOME")]), *sorted(Path("/usr/lib/jvm").glob("*"))]
    for folder in [None, *(Path(home, "bin") for home in homes)]:
        if javac := shutil.which("javac", path=folder):
            said = subprocess.run([javac, "-version"], capture_output=True, text=True, check=False)
            if re.match(rf"javac {JAVAC_VERSION}\b", said.stdout):
                return javac
    raise SystemExit(f"The jar is built with JDK {JAVAC_VERSION}. Install it, and set JAVA_HOME.")


def build(jar: Path) -> None:
    wrapper = importlib.util.find_spec("weka")
    if wrapper is None or wrapper.origin is None:
        raise SystemExit("Install python-weka-wrapper3 first: the sources compile against it.")
    weka = Path(wrapper.origin).parent / "lib" / "weka.jar"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--release", "11", "-Xlint:all", "-Werror", "-encoding", "UTF-8"]
        # Plain StringBuilder code starts faster than the default, which links at run time.
        flags.append("-XDstringConcat=inline")
        subprocess.run([compiler(), *flags, "-cp", weka, "-d", folder, *source_files()], check=True)
        manifest = f"Manifest-Version: 1.0\r\nSource-Digest: {source_digest()}\r\n\r\n"
        entries = {"META-INF/MANIFEST.MF": manifest.encode()}
        for path in sorted(Path(folder).rglob("*.class"), key=Path.as_posix):
            entries[path.relative_to(folder).as_posix()] = path.read_bytes()
    with zipfile.ZipFile(jar, "w") as archive:
        for name, content in entries.items():
            entry = zipfile.ZipInfo(name)  # uncompressed, with a fixed date
            entry.create_system = 0
            archive.writestr(entry, content)


def entries_of(jar: Path) -> set[tuple[str, bytes]]:
    with zipfile.ZipFile(jar) as archive:
        return {(name, archive.read(name)) for name in archive.namelist()}


def check(jar: Path) -> None:
    """Fail unless the sources compile to this very jar."""
    with tempfile.TemporaryDirectory() as folder:
        build(fresh := Path(folder, jar.name))
        if fresh.read_bytes() != jar.read_bytes():
            names = sorted({name for name, _ in entries_of(fresh) ^ entries_of(jar)})
            raise SystemExit(
                f"{jar} differs from a fresh build in {', '.join(names) or 'its packing'}. "
                "Run python java/build.py, and commit the jar."
            )
    print(f"{jar.name} equals a fresh build.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=JAR, help="where to write the jar")
    parser.add_argument("--check", action="store_true", help="only compare it with a fresh build")
    arguments = parser.parse_args()
    (check if arguments.check else build)(arguments.out)
