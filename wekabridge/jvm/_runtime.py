"""Starting the JVM at first use, or joining one that is running."""

from __future__ import annotations

import faulthandler
import gc
import logging
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import jpype
import jpype.config

from wekabridge._errors import WekaBridgeError
from wekabridge.io import wrapper_jars
from wekabridge.jvm import _settings
from wekabridge.jvm._environment import (
    check_java_starts,
    collector_flags,
    environment_for_java,
    users_options,
)

_FLAGS = [
    "-Xrs",  # leaves signals to Python
    "-Xss16m",  # Java cuts Python's own stack to this, and NumPy's LAPACK overflows the default
    # With other values in the environment, a lack of memory would end Python.
    "-XX:MaxMetaspaceSize=4g",
    "-XX:-ExitOnOutOfMemoryError",
    "-XX:-CrashOnOutOfMemoryError",
    "-XX:-UsePerfData",
    # Twenty times the defaults: in a short run, optimising would take a core from the folds.
    "-XX:Tier4InvocationThreshold=100000",
    "-XX:Tier4MinInvocationThreshold=12000",
    "-XX:Tier4CompileThreshold=300000",
    "-XX:Tier4BackEdgeThreshold=800000",
    "-Djava.awt.headless=true",
    "--enable-native-access=ALL-UNNAMED",
    "-Dweka.packageManager.offline=true",
    # Weka's text, its parsing of dates and some of its filters depend on these four.
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Dfile.encoding=UTF-8",
    *(
        f"-Dcom.github.fommil.netlib.{name}=com.github.fommil.netlib.F2j{name}"
        for name in ("BLAS", "LAPACK", "ARPACK")
    ),
]

_FIRST_COMPILER_FLAGS = [
    "-XX:TieredStopAtLevel=1",
    # With no profile to gather, a method may as well be compiled sooner than by default.
    "-XX:Tier3InvocationThreshold=100",
    "-XX:Tier3MinInvocationThreshold=20",
    "-XX:Tier3CompileThreshold=1000",
    "-XX:Tier3BackEdgeThreshold=5000",
]
#: JPype wraps a class at first use. It crashes if another thread meanwhile tries an overload that
#: takes the class, and hangs if Python meanwhile exits, as it may while a thread detaches.
_WRAPPED_AT_START = ("int[]", "java.lang.CharSequence[]", "weka.core.Instances", "java.lang.Thread")

WEKA_LOG = logging.getLogger("wekabridge.weka")

_lock = threading.Lock()
_ready = False
_forked = False
_first_compiler_only = False


def _after_fork() -> None:
    global _forked, _lock
    _lock = threading.Lock()
    if jpype.isJVMStarted():
        _forked = True
        # Shutting down, and JPype's calls to Java's collector, would wait for lost threads.
        jpype.config.onexit = False
        gc.callbacks[:] = [hook for hook in gc.callbacks if "jpype" not in str(hook.__module__)]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def use_first_compiler_only() -> None:
    """For a process that ends within seconds: its code is ready sooner, and is slower for good.

    It does nothing once Java is running, or if the user has chosen the compilers.
    """
    global _first_compiler_only
    if not jpype.isJVMStarted() and "Tiered" not in users_options():
        _first_compiler_only = True


def has_first_compiler_only() -> bool:
    return _first_compiler_only


def start_java(*extra_flags: str) -> None:
    """Make sure that Java is running with Weka and our helpers."""
    global _ready
    if _forked:
        raise WekaBridgeError(
            "This process was forked after Java had started, and Java does not survive a fork. "
            "Use joblib, or multiprocessing.get_context('spawn')."
        )
    with _lock:
        if not _ready:
            if jpype.isJVMStarted():
                _join()
            else:
                _launch(extra_flags)
            for name in _WRAPPED_AT_START:
                _java_class(name)
            _ready = True
        elif not jpype.isJVMStarted():
            raise WekaBridgeError("Java was stopped, and cannot restart in this Python process.")


def java(name: str) -> Any:
    """A Java class. A name without a package is one of our helpers."""
    start_java()
    return _java_class(name if "." in name else f"wekabridge.bridge.{name}")


@cache
def _java_class(name: str) -> Any:
    return jpype.JClass(name)


def full_class_path() -> list[str]:
    weka = [str(jar) for jar in sorted(wrapper_jars().glob("*.jar")) if "-src." not in jar.name]
    return [*_settings.class_path(), *weka, *_settings.extra_jars()]


def _launch(extra_flags: tuple[str, ...]) -> None:
    library, heap = _settings.java_library(), _settings.heap_flags()
    class_path, packages = full_class_path(), _settings.package_home()
    # Weka insists on making a home folder. This one keeps it out of the user's.
    scratch = Path(tempfile.gettempdir(), f"wekabridge-{os.urandom(8).hex()}")
    flags = [
        *_FLAGS,
        *collector_flags(),
        *(_FIRST_COMPILER_FLAGS if _first_compiler_only else []),
        *extra_flags,
        *heap,
        f"-DWEKA_HOME={packages or scratch}",
        f"-Dweka.packageManager.loadPackages={str(packages is not None).lower()}",
    ]
    check_java_starts(library, flags)
    faulthandler.disable()  # switching it later would remove a signal handler that Java needs
    try:
        with environment_for_java():
            jpype.startJVM(
                *flags, jvmpath=library, classpath=class_path, convertStrings=True, interrupt=False
            )
    except (OSError, RuntimeError, ValueError) as error:
        raise WekaBridgeError(f"Java did not start from {library}: {error}") from None
    _java_class("wekabridge.bridge.ReducedErrorPruning").repair()
    wrapper = wrapper_runtime()
    wrapper.started = True
    if packages is not None:
        wrapper.with_package_support = True
        with logging_prints():
            jpype.JClass("weka.core.WekaPackageManager").loadPackages(False, True, False)
    else:
        # It looks there only while this class loads, so not even a killed run leaves a folder.
        jpype.JClass("weka.core.WekaPackageManager")
        shutil.rmtree(scratch, ignore_errors=True)
    if threading.current_thread() is not threading.main_thread():
        jpype.JClass("java.lang.Thread").detach()  # or exit would wait for this thread


def _join() -> None:
    try:
        version = jpype.JClass("weka.core.Version").VERSION
    except TypeError:
        raise WekaBridgeError(
            "Java is already running without Weka. Start it with weka.core.jvm.start("
            "class_path=wekabridge.class_path()), or leave that to wekabridge."
        ) from None
    if not isinstance(version, str):
        raise WekaBridgeError(
            "Java is already running, but was not started with convertStrings=True."
        )
    # Our helpers work when added late. Our filters do not, since Weka cannot see them.
    jpype.addClassPath(_settings.OUR_JAR)
    _java_class("wekabridge.bridge.ReducedErrorPruning").repair()


@contextmanager
def logging_prints() -> Iterator[None]:
    """Log what Java prints on this thread. A task in a ThreadPool needs none of this."""
    capture = _java_class("wekabridge.bridge.Capture")()
    capture.begin()
    try:
        yield
    finally:
        capture.end()
        if printed := capture.output().rstrip():
            WEKA_LOG.info("%s", printed)
        if complaints := capture.complaints().rstrip():
            WEKA_LOG.warning("%s", complaints)


def wrapper_runtime() -> Any:
    """Import the wrapper's ``jvm`` module without letting it configure logging."""
    if "weka.core.jvm" not in sys.modules:
        placeholder = logging.NullHandler()
        logging.root.addHandler(placeholder)
        try:
            import weka.core.jvm
        finally:
            logging.root.removeHandler(placeholder)
        weka.core.jvm.logger.setLevel(logging.NOTSET)
    return sys.modules["weka.core.jvm"]


def describe_runtime() -> dict[str, str]:
    system = java("java.lang.System")
    return {
        "weka": java("weka.core.Version").VERSION.strip(),
        "java": system.getProperty("java.version"),
        "java_home": system.getProperty("java.home"),
        "heap": f"{java('java.lang.Runtime').getRuntime().maxMemory() >> 20} MiB",
    }
