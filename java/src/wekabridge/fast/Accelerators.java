package wekabridge.fast;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.classifiers.MultipleClassifiersCombiner;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.functions.Logistic;
import weka.classifiers.functions.MultilayerPerceptron;
import weka.classifiers.lazy.IBk;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.meta.Bagging;
import weka.classifiers.meta.CostSensitiveClassifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.classifiers.meta.LogitBoost;
import weka.classifiers.meta.Vote;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.RandomForest;
import weka.classifiers.trees.RandomTree;
import weka.core.Instances;
import wekabridge.classifiers.Ensemble;
import wekabridge.classifiers.Stack;

/** Puts the accelerators into a scheme, takes them out again, and checks them against Weka. */
public final class Accelerators {
  /** Wrappers that keep their base as an object, and so cannot tell a subclass from it. */
  private static final Set<Class<?>> WRAPPERS =
      Set.of(
          AdaBoostM1.class, Bagging.class, CostSensitiveClassifier.class, FilteredClassifier.class,
          RandomForest.class);

  /** Every accelerator, by the name of Weka's class. */
  private static final List<Replacement<?>> REPLACEMENTS =
      List.of(
          new Replacement<>(
                  AdaBoostM1.class, FastAdaBoostM1::handles, FastAdaBoostM1::like, 4061154992L,
                  "classifiers/meta/AdaBoostM1", "classifiers/evaluation/Evaluation",
                  "classifiers/trees/j48/GainRatioSplitCrit", "classifiers/trees/j48/Stats")
              .checkedAfter(boosting -> boosting.setNumIterations(3))
              .onlyIfThrownAway(),
          new Replacement<>(
              IBk.class, FastNeighbourSearch::handles, FastNeighbourSearch::putInto, 813433321L,
              "classifiers/lazy/IBk", "core/EuclideanDistance", "core/Instances",
              "core/NormalizableDistance", "core/Utils", "core/neighboursearch/LinearNNSearch"),
          new Replacement<>(
              J48.class, FastJ48::handles, FastJ48::like, 651622037L,
              "classifiers/trees/J48", "classifiers/trees/j48/C45ModelSelection",
              "classifiers/trees/j48/C45PruneableClassifierTree", "classifiers/trees/j48/C45Split",
              "classifiers/trees/j48/ClassifierSplitModel", "classifiers/trees/j48/ClassifierTree",
              "classifiers/trees/j48/Distribution", "classifiers/trees/j48/EntropyBasedSplitCrit",
              "classifiers/trees/j48/InfoGainSplitCrit", "classifiers/trees/j48/NoSplit",
              "core/ContingencyTables", "core/Instances", "core/Utils"),
          new Replacement<>(
                  Logistic.class, FastLogistic::handles, FastLogistic::like, 3211895303L,
                  "classifiers/functions/Logistic", "classifiers/functions/Logistic$OptObject",
                  "core/Instances", "core/Utils", "filters/unsupervised/attribute/RemoveUseless")
              .checkedAfter(FastLogistic::shorten)
              .checkedOn(FewInputs::of),
          new Replacement<>(
                  MultilayerPerceptron.class, FastMultilayerPerceptron::handles,
                  FastMultilayerPerceptron::like, 314969568L,
                  "classifiers/functions/MultilayerPerceptron",
                  "classifiers/functions/MultilayerPerceptron$NeuralEnd",
                  "classifiers/functions/neural/NeuralConnection",
                  "classifiers/functions/neural/NeuralNode",
                  "classifiers/functions/neural/SigmoidUnit")
              .checkedAfter(FastMultilayerPerceptron::shorten)
              .checkedOn(FewInputs::of),
          new Replacement<>(
                  LogitBoost.class, FastLogitBoost::handles, FastLogitBoost::like, 2317669110L,
                  "classifiers/meta/LogitBoost", "classifiers/trees/REPTree",
                  "classifiers/trees/REPTree$Tree", "core/Instances", "core/Utils")
              .checkedAfter(FastLogitBoost::shorten),
          new Replacement<>(
              RandomTree.class, FastRandomTree::handles, FastRandomTree::like, 3162845250L,
              "classifiers/trees/RandomTree", "classifiers/trees/RandomTree$Tree",
              "core/ContingencyTables", "core/Instances", "core/Utils"));

  private Accelerators() {}

  public static boolean knowThisWeka() throws IOException {
    return mismatches().isEmpty();
  }

  /** A line with the checksum found for each accelerator that was written for other classes. */
  public static String mismatches() throws IOException {
    StringBuilder lines = new StringBuilder();
    for (Replacement<?> replacement : REPLACEMENTS) {
      lines.append(replacement.mismatch());
    }
    return lines.toString();
  }

  /**
   * The members of an untrained scheme, at any depth, that have an accelerator. More have one if the
   * model is thrown away after its predictions.
   */
  public static Classifier[] membersOf(Classifier scheme, boolean isThrownAway) {
    List<Classifier> found = new ArrayList<>();
    replacing(
        scheme,
        isThrownAway,
        member -> {
          found.add(member);
          return member;
        });
    return found.toArray(new Classifier[0]);
  }

  /** A copy of an untrained scheme, with the accelerators in place. */
  public static Classifier accelerated(Classifier scheme, boolean isThrownAway) throws Exception {
    return replacing(
        AbstractClassifier.makeCopy(scheme),
        isThrownAway,
        member -> replacementOf(member).standInFor(member));
  }

  private static Classifier replacing(
      Classifier scheme, boolean isThrownAway, UnaryOperator<Classifier> replace) {
    if (WRAPPERS.contains(scheme.getClass()) || scheme instanceof Ensemble) {
      SingleClassifierEnhancer wrapper = (SingleClassifierEnhancer) scheme;
      // FastAdaBoostM1 holds on to its rows, which many copies of it could not afford.
      boolean isCopied = wrapper instanceof IteratedSingleClassifierEnhancer || wrapper instanceof Ensemble;
      wrapper.setClassifier(replacing(wrapper.getClassifier(), isThrownAway && !isCopied, replace));
    } else if (scheme.getClass() == Vote.class || scheme instanceof Stack) {
      Classifier[] members = ((MultipleClassifiersCombiner) scheme).getClassifiers();
      Arrays.setAll(members, at -> replacing(members[at], isThrownAway, replace));
    }
    Replacement<?> replacement = replacementOf(scheme);
    boolean applies = replacement != null && (isThrownAway || replacement.keepsBytes());
    return applies ? replace.apply(scheme) : scheme;
  }

  /** Null for a classifier that is left to Weka. */
  private static Replacement<?> replacementOf(Classifier member) {
    for (Replacement<?> replacement : REPLACEMENTS) {
      if (replacement.appliesTo(member)) {
        return replacement;
      }
    }
    return null;
  }

  /** A stream that writes each accelerator as Weka's own class, and so writes Weka's bytes. */
  public static class StockStream extends ObjectOutputStream {
    public StockStream(OutputStream sink) throws IOException {
      super(sink);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      return object instanceof Accelerator ? ((Accelerator) object).stock() : object;
    }
  }

  /**
   * Whether a member and its accelerated copy predict the same and, unless the copy is only for
   * models that are thrown away, end as the same bytes. They train on the rows as they are, and then
   * with uneven weights, as boosting would give them.
   */
  public static Callable<Boolean> agree(Classifier member, Instances sample, Instances queries) {
    return () -> {
      Replacement<?> replacement = replacementOf(member);
      Classifier scheme = replacement.trialOf(member);
      Instances training = replacement.trialOf(sample);
      Instances test = replacement.trialOf(queries);
      boolean byBytes = replacement.keepsBytes();
      Instances reweighted = new Instances(training);
      Random random = new Random(1);
      reweighted.forEach(row -> row.setWeight(row.weight() * (0.3 + 0.7 * random.nextInt(3))));
      for (Instances rows : List.of(training, reweighted)) {
        byte[] expected = outcome(AbstractClassifier.makeCopy(scheme), rows, test, byBytes);
        try {
          if (!Arrays.equals(expected, outcome(accelerated(scheme, !byBytes), rows, test, byBytes))) {
            return false;
          }
        } catch (RuntimeException fault) {
          return false;
        }
      }
      return true;
    };
  }

  private static byte[] outcome(Classifier model, Instances training, Instances test, boolean byBytes)
      throws Exception {
    model.buildClassifier(training);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new StockStream(bytes);
        Queries queries = new Queries(test.size(), test::get)) {
      for (int row = 0; row < test.size(); row++) {
        stream.writeObject(model.distributionForInstance(queries.next()));
      }
      stream.writeObject(byBytes ? model : null);
    }
    return bytes.toByteArray();
  }
}
