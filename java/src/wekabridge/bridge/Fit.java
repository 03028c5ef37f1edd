package wekabridge.bridge;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.meta.CVParameterSelection;
import weka.classifiers.meta.CostSensitiveClassifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.classifiers.meta.Vote;
import weka.core.AdditionalMeasureProducer;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.PartitionGenerator;
import weka.core.Utils;
import weka.filters.AllFilter;
import wekabridge.bridge.FilteredFolds.Filtered;
import wekabridge.classifiers.Ensemble;
import wekabridge.classifiers.Stack;
import wekabridge.fast.Fields;

/** What is recorded of the training of one fold. */
public final class Fit {
  public double seconds;

  /** The nodes of all its trees, and its rules. 0 if it has neither. */
  public int size;

  /** The rows of each class that a learner was given after any sampling; null if not known. */
  public double[] classCounts;

  /** The options that it chose for itself. */
  public String tuned = "";

  private int voters;

  /** It says what its filter made of the rows, and is otherwise Weka's own. */
  private static final class Counting extends FilteredClassifier {
    private static final long serialVersionUID = 1L;

    private double[] counts;

    /** What its filter makes of the rows, if that is known already. */
    private transient Instances known;

    @Override
    protected Instances setUp(Instances data, Random random) throws Exception {
      // Even on no rows, it takes as many random numbers, on which the seed of the base depends.
      Instances own = super.setUp(known == null ? data : new Instances(data, 0), random);
      Instances filtered = known == null ? own : known;
      counts = countsOf(filtered);
      return filtered;
    }

    /** Weka's refusals name the owner of the capabilities. */
    @Override
    public Capabilities getCapabilities() {
      return Fields.copy(FilteredClassifier.class, this, new FilteredClassifier()).getCapabilities();
    }
  }

  /**
   * Trains the model, which must be a private copy, and returns it as trained. If {@code filtered} is
   * not null, the model is a FilteredClassifier, and only its base is trained.
   */
  Classifier train(Classifier untrained, Instances rows, Filtered filtered) throws Exception {
    classCounts = countsOf(rows);
    Classifier model = counting(untrained);
    if (filtered != null) {
      ((Counting) model).known = filtered.training();
      seconds = filtered.seconds;
    }
    long start = System.nanoTime();
    model.buildClassifier(rows);
    seconds += (System.nanoTime() - start) / 1e9;
    inspect(model, true);
    return model;
  }

  /** What can still be told of a model that was trained elsewhere, on rows with these counts. */
  public static Fit of(Classifier model, double[] classCounts) throws Exception {
    Fit fit = new Fit();
    fit.classCounts = classCounts;
    fit.inspect(model, true);
    return fit;
  }

  /** Adds a member of a Vote that was trained by itself. */
  void add(Fit member) {
    seconds += member.seconds;
    size += member.size;
    boolean isAlike = ++voters == 1 || Arrays.equals(classCounts, member.classCounts);
    classCounts = isAlike ? member.classCounts : null;
  }

  private static Classifier counting(Classifier model) {
    if (model.getClass() == FilteredClassifier.class) {
      model = Fields.copy(FilteredClassifier.class, (FilteredClassifier) model, new Counting());
    }
    if (model instanceof Counting || model.getClass() == CostSensitiveClassifier.class) {
      SingleClassifierEnhancer wrapper = (SingleClassifierEnhancer) model;
      wrapper.setClassifier(counting(wrapper.getClassifier()));
    }
    return model;
  }

  private static double[] countsOf(Instances rows) {
    if (!rows.classAttribute().isNominal()) {
      return null;
    }
    double[] counts = new double[rows.numClasses()];
    for (Instance row : rows) {
      if (!row.classIsMissing()) {
        counts[(int) row.classValue()]++;
      }
    }
    return counts;
  }

  private void inspect(Classifier model, boolean isOnlyLearner) throws Exception {
    if (model instanceof Counting) {
      classCounts = ((Counting) model).counts;
    } else if (model instanceof Ensemble && isOnlyLearner) {
      classCounts = ((Ensemble) model).meanSampleCounts();
    } else if (model.getClass() == FilteredClassifier.class
        && !(((FilteredClassifier) model).getFilter() instanceof AllFilter)) {
      classCounts = null; // nobody counted what its filter left
    } else if (model instanceof CVParameterSelection && isOnlyLearner) {
      CVParameterSelection search = (CVParameterSelection) model;
      boolean hasSearched = search.getCVParameters().length > 0;
      tuned = hasSearched ? Utils.joinOptions(search.getBestClassifierOptions()).trim() : "";
    }
    if (model instanceof SingleClassifierEnhancer || model instanceof Vote || model instanceof Stack) {
      Classifier[] members = Members.of(model);
      for (Classifier member : members) {
        if (member != null) {
          inspect(member, isOnlyLearner && members.length == 1);
        }
      }
    } else {
      size += sizeOf(model);
    }
  }

  private static int sizeOf(Classifier model) {
    try {
      if (model instanceof PartitionGenerator) {
        return ((PartitionGenerator) model).numElements();
      }
      if (model instanceof AdditionalMeasureProducer) {
        AdditionalMeasureProducer measured = (AdditionalMeasureProducer) model;
        for (String name : List.of("measureTreeSize", "measureNumRules")) {
          if (Collections.list(measured.enumerateMeasures()).contains(name)) {
            return (int) measured.getMeasure(name);
          }
        }
      }
    } catch (Exception untrained) {
      // Some wrappers train copies and keep their base as it was, and it has no size.
    }
    return 0;
  }
}
