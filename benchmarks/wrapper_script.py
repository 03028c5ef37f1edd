"""What `wekabridge evaluate FILE --scheme J48` does, as a python-weka-wrapper3 script."""

import logging
import sys

import weka.core.jvm as jvm
from weka.classifiers import Classifier, Evaluation
from weka.core.classes import Random
from weka.core.converters import Loader

jvm.start(logging_level=logging.ERROR)
data = Loader("weka.core.converters.ArffLoader").load_file(sys.argv[1])
data.class_is_last()
evaluation = Evaluation(data)
evaluation.crossvalidate_model(Classifier("weka.classifiers.trees.J48"), data, 10, Random(1))
print(evaluation.summary(), evaluation.class_details(), evaluation.matrix())
jvm.stop()
