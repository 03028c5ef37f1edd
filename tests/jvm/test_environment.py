"""No setting in the environment ends Python."""

import shutil
import sys
from pathlib import Path

import pytest

from support import in_child
from wekabridge.jvm._settings import java_library

START = """
    from wekabridge.jvm._runtime import describe_runtime, java
    try:
        print(describe_runtime()["heap"], java("java.util.Locale").getDefault())
    except wb.WekaBridgeError as error:
        print(error)
"""


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"JAVA_TOOL_OPTIONS": "-XX:+UseG1GC -Xmx300m"}, "300 MiB en_US"),
        ({"_JAVA_OPTIONS": "-XX:+UseSerialGC -Duser.language=tr"}, "en_US"),
        ({"JAVA_TOOL_OPTIONS": "-XX:MaxMetaspaceSize=4m"}, "en_US"),
        ({"JDK_JAVA_OPTIONS": "-XX:+NoSuchThing", "WEKABRIDGE_HEAP": "200m"}, "en_US"),
        ({"_JAVA_OPTIONS": "-XX:+NoSuchThing"}, "Check _JAVA_OPTIONS"),
        ({"JAVA_TOOL_OPTIONS": "-XX:+PrintFlagsInitial"}, "Check JAVA_TOOL_OPTIONS"),
        ({"JAVA_TOOL_OPTIONS": "-Xms1g", "WEKABRIDGE_HEAP": "64m"}, "WEKABRIDGE_HEAP"),
    ],
)
def test_java_runs_or_raises_an_error(settings, expected):
    assert expected in in_child(START, **settings).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="Only there does the locale spell file names.")
def test_java_runs_from_a_folder_with_accents_in_the_plain_locale(tmp_path):
    home = shutil.copytree(Path(java_library()).parents[2], tmp_path / "año")
    assert "en_US" in in_child(START, WEKABRIDGE_JAVA_HOME=str(home), LC_ALL="C").stdout
