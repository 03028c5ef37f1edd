"""Weka packages: other people's load here, and ours installs in Weka."""

import os
import shutil
import subprocess
import zipfile

import pytest

import wekabridge as wb
from support import in_child, weka_command_line
from wekabridge.jvm._plugin import write_package
from wekabridge.jvm._runtime import full_class_path


@pytest.mark.skipif(not shutil.which("javac"), reason="needs javac to build a package")
def test_installed_packages_and_extra_jars_load_offline(tmp_path):
    source = tmp_path / "Lazy.java"
    source.write_text("package weka.classifiers.rules; public class Lazy extends ZeroR {}")
    jars = os.pathsep.join(full_class_path())
    subprocess.run(
        ["javac", "--release", "11", "-cp", jars, "-d", tmp_path / "classes", source], check=True
    )
    package = tmp_path / "home" / "packages" / "lazy"
    package.mkdir(parents=True)
    with zipfile.ZipFile(package / "lazy.jar", "w") as jar:
        jar.write(
            next((tmp_path / "classes").rglob("*.class")), "weka/classifiers/rules/Lazy.class"
        )
    (package / "Description.props").write_text(
        "PackageName=lazy\nVersion=1.0.0\nDepends=weka (>=3.8.0)\n"
    )
    code = """
        import pickle
        model = wb.AdaBoostM1("lazy").fit(*wb.load("iris").to_numpy())
        print(wb.evaluate("Lazy", "credit-g").accuracy, end=" ")
        print(pickle.loads(pickle.dumps(model)).predict([[0] * 4])[0])
    """
    for setting in (
        {"WEKABRIDGE_PACKAGES": str(tmp_path / "home")},
        {"WEKABRIDGE_JARS": str(package / "lazy.jar")},
    ):
        child = in_child(code, **setting)
        assert (child.stdout, child.stderr) == ("0.7 Iris-setosa\n", "")
    with pytest.raises(wb.InputError, match="no classifier called 'Lazy'"):
        wb.evaluate("Lazy", "iris")


def test_our_package_installs_in_weka(tmp_path):
    write_package(tmp_path / "wekabridge.zip")
    wb.load("screening").save(tmp_path / "a.arff")
    without_ours = {"class_path": full_class_path()[1:], "home": tmp_path}
    weka_command_line(
        "weka.core.WekaPackageManager",
        "-offline",
        "-install-package",
        tmp_path / "wekabridge.zip",
        **without_ours,
    )
    output = weka_command_line(
        "weka.Run", ".FastSMOTE", "-i", tmp_path / "a.arff", "-c", "last", **without_ours
    )
    assert output.count(",positive\n") == 100
    scheme = ".RUSBoost -W weka.classifiers.trees.DecisionStump".split()
    output = weka_command_line(
        "weka.Run", scheme[0], "-t", tmp_path / "a.arff", *scheme[1:], **without_ours
    )
    result = wb.evaluate(wb.RUSBoost("DecisionStump"), "screening")
    assert output.split("Kappa statistic")[-1].split()[0] == f"{round(result.kappa, 4):g}"


@pytest.mark.skipif(not shutil.which("javac"), reason="needs javac to build a package")
def test_clusterers_of_packages_take_turns(tmp_path):
    source = tmp_path / "Loner.java"
    source.write_text("""
        package weka.clusterers;
        public class Loner extends FarthestFirst {
          static final java.util.concurrent.Semaphore ROOM = new java.util.concurrent.Semaphore(1);
          static void beAlone(int millis) throws Exception {
            if (!ROOM.tryAcquire()) throw new IllegalStateException("two at once");
            Thread.sleep(millis);
            ROOM.release();
          }
          public void buildClusterer(weka.core.Instances rows) throws Exception {
            beAlone(200);
            super.buildClusterer(rows);
          }
          public int clusterInstance(weka.core.Instance row) throws Exception {
            beAlone(10);
            return super.clusterInstance(row);
          }
        }
    """)
    jars = os.pathsep.join(full_class_path())
    subprocess.run(["javac", "--release", "11", "-cp", jars, "-d", tmp_path, source], check=True)
    with zipfile.ZipFile(tmp_path / "loner.jar", "w") as jar:
        jar.write(next(tmp_path.rglob("*.class")), "weka/clusterers/Loner.class")
    code = """
        from concurrent.futures import ThreadPoolExecutor
        X = wb.load("iris").to_numpy()[0][::10]
        labels = lambda scheme: wb.WekaClusterer(scheme).fit_predict(X).tolist()
        expected = labels("FarthestFirst")
        with ThreadPoolExecutor(3) as pool:
            print(list(pool.map(labels, ["weka.clusterers.Loner"] * 3)).count(expected))
    """
    child = in_child(code, WEKABRIDGE_JARS=str(tmp_path / "loner.jar"))
    assert (child.stdout, child.stderr) == ("3\n", "")
