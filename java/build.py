"""Build wekabridge/jvm/wekabridge.jar from java/src, reproducibly: python java/build.py"""

import argparse
import hashlib
import importlib.util
import subprocess
import tempfile
import zipfile
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "src"
JAR = SOURCES.parent.parent / "wekabridge" / "jvm" / "wekabridge.jar"


def source_files() -> list[Path]:
    return sorted(SOURCES.rglob("*.java"), key=Path.as_posix)


def source_digest() -> str:
    """Identify the sources, so that a stale jar is found without a compiler."""
    digest = hashlib.blake2b(digest_size=20)
    for path in source_files():
        digest.update(path.relative_to(SOURCES).as_posix().encode())
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()


def build(jar: Path) -> None:
    wrapper = importlib.util.find_spec("weka")
    if wrapper is None or wrapper.origin is None:
        raise SystemExit("Install python-weka-wrapper3 first: the sources compile against it.")
    weka = Path(wrapper.origin).parent / "lib" / "weka.jar"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--release", "11", "-Xlint:all", "-Werror", "-encoding", "UTF-8"]
        # Plain StringBuilder code starts faster than the default, which links at run time.
        flags.append("-XDstringConcat=inline")
        subprocess.run(["javac", *flags, "-cp", weka, "-d", folder, *source_files()], check=True)
        manifest = f"Manifest-Version: 1.0\r\nSource-Digest: {source_digest()}\r\n\r\n"
        entries = {"META-INF/MANIFEST.MF": manifest.encode()}
        for path in sorted(Path(folder).rglob("*.class"), key=Path.as_posix):
            entries[path.relative_to(folder).as_posix()] = path.read_bytes()
    with zipfile.ZipFile(jar, "w") as archive:
        for name, content in entries.items():
            entry = zipfile.ZipInfo(name)  # uncompressed, with a fixed date
            entry.create_system = 0
            archive.writestr(entry, content)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=JAR, help="where to write the jar")
    build(parser.parse_args().out)
