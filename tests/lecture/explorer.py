"""What Weka's Explorer does with a pasted configuration, in a Java that wekabridge never touches.

The class path is the argument, the jobs come as JSON on stdin, and their outputs go to stdout.
"""

import json
import os
import sys

import jpype
from jpype import JClass


def configured(line):
    name, *options = JClass("weka.core.Utils").splitOptions(line)
    return JClass("weka.core.Utils").forName(None, name, options)


def output(file, target, **job):
    data = JClass("weka.core.converters.ConverterUtils.DataSource").read(file)
    data.setClass(data.attribute(target))
    return (selected if "evaluator" in job else classified)(data, **job)


def selected(data, evaluator, search):
    selection = JClass("weka.attributeSelection.AttributeSelection")()
    selection.setEvaluator(configured(evaluator))
    selection.setSearch(configured(search))
    selection.SelectAttributes(data)
    return (
        f"=== Run information ===\n\nEvaluator:    {evaluator}\nSearch:       {search}\n"
        f"Relation:     {data.relationName()}\nInstances:    {data.numInstances()}\n"
        f"Evaluation mode:    evaluate on all training data\n\n{selection.toResultsString()}"
    )


def classified(data, classifier, filter="", costs=None):
    if filter:
        (applied := configured(filter)).setInputFormat(data)
        data = JClass("weka.filters.Filter").useFilter(data, applied)
    matrix = JClass("weka.classifiers.CostMatrix").parseMatlab(costs) if costs else None
    result = JClass("weka.classifiers.Evaluation")(data, matrix)
    result.crossValidateModel(configured(classifier), data, 10, JClass("java.util.Random")(1))
    return (
        f"=== Run information ===\n\nScheme:       {classifier}\n"
        f"Relation:     {data.relationName()}\nInstances:    {data.numInstances()}\n"
        "Test mode:    10-fold cross-validation\n"
        + (f"Evaluation cost matrix:\n{matrix}\n" if costs else "")
        + f"\n=== Stratified cross-validation ===\n=== Summary ===\n{result.toSummaryString()}\n"
        f"{result.toClassDetailsString()}\n{result.toMatrixString()}"
    )


if __name__ == "__main__":
    jpype.startJVM(
        "-Dweka.packageManager.offline=true",
        "-Duser.language=en",
        "-XX:TieredStopAtLevel=1",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        classpath=sys.argv[1].split(os.pathsep),
    )
    print(json.dumps([output(**job) for job in json.load(sys.stdin)]))
