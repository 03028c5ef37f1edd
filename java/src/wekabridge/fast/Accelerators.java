package wekabridge.fast;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.MultipleClassifiersCombiner;
import weka.classifiers.SingleClassifierEnhancer;
import weka.classifiers.lazy.IBk;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.meta.Bagging;
import weka.classifiers.meta.CostSensitiveClassifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.classifiers.meta.Vote;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.RandomForest;
import weka.classifiers.trees.RandomTree;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.neighboursearch.LinearNNSearch;
import wekabridge.classifiers.Ensemble;
import wekabridge.classifiers.Stack;

/** Puts the accelerators into a scheme, takes them out again, and checks them against Weka. */
public final class Accelerators {
  /** Wrappers that keep their base as an object, and so cannot tell a subclass from it. */
  private static final Set<Class<?>> WRAPPERS =
      Set.of(
          AdaBoostM1.class, Bagging.class, CostSensitiveClassifier.class, FilteredClassifier.class,
          RandomForest.class);

  /** Weka's classes whose behaviour the accelerators repeat or rely on. */
  private static final String[] REPEATED = {
    "classifiers/trees/J48", "classifiers/trees/j48/C45ModelSelection",
    "classifiers/trees/j48/C45PruneableClassifierTree", "classifiers/trees/j48/C45Split",
    "classifiers/trees/j48/ClassifierSplitModel", "classifiers/trees/j48/ClassifierTree",
    "classifiers/trees/j48/Distribution", "classifiers/trees/j48/EntropyBasedSplitCrit",
    "classifiers/trees/j48/InfoGainSplitCrit", "classifiers/trees/j48/NoSplit",
    "classifiers/trees/RandomTree", "classifiers/trees/RandomTree$Tree", "core/ContingencyTables",
    "classifiers/lazy/IBk", "core/EuclideanDistance", "core/Instances",
    "core/NormalizableDistance", "core/Utils", "core/neighboursearch/LinearNNSearch"
  };
  /** Their checksum in Weka 3.9.7. */
  private static final long KNOWN_CHECKSUM = 1014007903L;

  private Accelerators() {}

  public static boolean knowThisWeka() throws IOException {
    return checksum() == KNOWN_CHECKSUM;
  }

  public static long checksum() throws IOException {
    CRC32 checksum = new CRC32();
    for (String name : REPEATED) {
      try (InputStream code = J48.class.getResourceAsStream("/weka/" + name + ".class")) {
        checksum.update(code == null ? new byte[0] : code.readAllBytes());
      }
    }
    return checksum.getValue();
  }

  /** The members of an untrained scheme, at any depth, that have an accelerator. */
  public static Classifier[] membersOf(Classifier scheme) {
    List<Classifier> found = new ArrayList<>();
    replacing(
        scheme,
        member -> {
          found.add(member);
          return member;
        });
    return found.toArray(new Classifier[0]);
  }

  /** A copy of an untrained scheme, with the accelerators in place. */
  public static Classifier accelerated(Classifier scheme) throws Exception {
    return replacing(AbstractClassifier.makeCopy(scheme), Accelerators::accelerate);
  }

  private static Classifier replacing(Classifier scheme, UnaryOperator<Classifier> replace) {
    if (WRAPPERS.contains(scheme.getClass()) || scheme instanceof Ensemble) {
      SingleClassifierEnhancer wrapper = (SingleClassifierEnhancer) scheme;
      wrapper.setClassifier(replacing(wrapper.getClassifier(), replace));
    } else if (scheme.getClass() == Vote.class || scheme instanceof Stack) {
      Classifier[] members = ((MultipleClassifiersCombiner) scheme).getClassifiers();
      Arrays.setAll(members, at -> replacing(members[at], replace));
    }
    boolean hasAccelerator =
        scheme.getClass() == J48.class && FastJ48.handles((J48) scheme)
            || scheme.getClass() == RandomTree.class && FastRandomTree.handles((RandomTree) scheme)
            || scheme.getClass() == IBk.class && FastNeighbourSearch.handles((IBk) scheme);
    return hasAccelerator ? replace.apply(scheme) : scheme;
  }

  private static Classifier accelerate(Classifier member) {
    if (member instanceof J48) {
      return FastJ48.like((J48) member);
    }
    if (member instanceof RandomTree) {
      return FastRandomTree.like((RandomTree) member);
    }
    IBk model = (IBk) member;
    LinearNNSearch search = (LinearNNSearch) model.getNearestNeighbourSearchAlgorithm();
    model.setNearestNeighbourSearchAlgorithm(FastNeighbourSearch.like(search));
    return model;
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
   * Whether a scheme and its accelerated copy predict the same and end as the same bytes. They train
   * on the rows as they are, and then with uneven weights, as boosting would give them.
   */
  public static Callable<Boolean> agree(Classifier scheme, Instances training, Instances test) {
    return () -> {
      Instances reweighted = new Instances(training);
      Random random = new Random(1);
      reweighted.forEach(row -> row.setWeight(row.weight() * (0.3 + 0.7 * random.nextInt(3))));
      for (Instances rows : List.of(training, reweighted)) {
        byte[] expected = outcome(AbstractClassifier.makeCopy(scheme), rows, test);
        try {
          if (!Arrays.equals(expected, outcome(accelerated(scheme), rows, test))) {
            return false;
          }
        } catch (RuntimeException fault) {
          return false;
        }
      }
      return true;
    };
  }

  private static byte[] outcome(Classifier model, Instances training, Instances test)
      throws Exception {
    model.buildClassifier(training);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new StockStream(bytes)) {
      for (Instance row : test) {
        stream.writeObject(model.distributionForInstance(row));
      }
      stream.writeObject(model);
    }
    return bytes.toByteArray();
  }
}
