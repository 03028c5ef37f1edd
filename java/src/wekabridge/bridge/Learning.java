package wekabridge.bridge;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.BatchPredictor;
import weka.core.DenseInstance;
import weka.core.Drawable;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.SerializedObject;
import weka.filters.Filter;
import wekabridge.fast.AllCores;
import wekabridge.fast.Queries;

/**
 * Fitting, predicting and filtering, as tasks for a {@link ThreadPool}.
 *
 * <p>Tasks train private copies, so a model that fills the heap is garbage once it fails. They lock
 * a fitted model while they use it, because predicting changes the state of many models, and they
 * leave it as it was fitted.
 */
public final class Learning {
  private Learning() {}

  /** It uses all the threads of its pool, which must have no other job. */
  public static Callable<Classifier> fit(Classifier template, Instances training, int[] rows) {
    return Packages.inTurn(template, () -> {
      Classifier model = copy(template, Classifier.class);
      if (Packages.mayRunInParallel(template)) {
        return AllCores.fit(model, subset(training, rows));
      }
      model.buildClassifier(subset(training, rows));
      return model;
    });
  }

  /**
   * Each row gets the answer that it would get as the first after training. With {@code asWekaTests},
   * the rows affect the answers for those after them, as they do in Weka's Evaluation.
   */
  public static Callable<double[]> predict(Classifier model, Instances rows, boolean asWekaTests) {
    return Packages.inTurn(
        model, () -> predict(model, rows, rows.size(), withoutClass(rows), asWekaTests));
  }

  /** Predicts dense rows straight from memory that holds every column but the class. */
  public static Callable<double[]> predict(
      Classifier model, Instances header, ByteBuffer memory, int size, boolean asWekaTests) {
    DoubleBuffer cells = Transfer.doubles(memory);
    int target = header.classIndex();
    int width = header.numAttributes();
    IntFunction<Instance> rows =
        row -> {
          double[] values = new double[width];
          cells.position(row * (width - 1));
          cells.get(values, 0, target).get(values, target + 1, width - target - 1);
          values[target] = Double.NaN;
          return new DenseInstance(1, values);
        };
    return Packages.inTurn(model, () -> predict(model, header, size, rows, asWekaTests));
  }

  /** Runs a filter over a batch. The first batch fits it. */
  public static Callable<Instances> filter(Filter filter, Instances rows, boolean first) {
    return Packages.inTurn(filter, () -> {
      synchronized (filter) {
        if (first) {
          filter.setInputFormat(rows);
          return Filter.useFilter(rows, filter);
        }
        Checkpoint fitted = new Checkpoint(filter);
        try {
          for (Instance row : rows) {
            filter.input(row);
            fitted.restoreRanges(); // AddID is meant to count within a batch
          }
          return Filter.useFilter(new Instances(rows, 0), filter); // ends the batch, and collects it
        } finally {
          fitted.restore();
        }
      }
    });
  }

  /** A copy of a fitted model that holds only Weka's own classes. */
  public static Callable<Object> withoutAccelerators(Classifier model) {
    return () -> {
      byte[] bytes = Storage.write(new Object[] {model}).call();
      return SerializationHelper.read(new ByteArrayInputStream(bytes));
    };
  }

  public static Callable<String> describe(Object model) {
    return () -> {
      synchronized (model) {
        return model.toString();
      }
    };
  }

  /** A tree in Graphviz's language, or null if the model is no tree. */
  public static Callable<String> tree(Classifier model) {
    return () -> {
      synchronized (model) {
        boolean isTree = model instanceof Drawable && ((Drawable) model).graphType() == Drawable.TREE;
        return isTree ? ((Drawable) model).graph() : null;
      }
    };
  }

  /** Weka's test of a model that is then thrown away. */
  static double[] scores(Classifier model, Instances rows) throws Exception {
    return scores(model, rows, rows.size(), withoutClass(rows), null);
  }

  private static IntFunction<Instance> withoutClass(Instances rows) {
    return row -> {
      Instance blanked = (Instance) rows.get(row).copy();
      blanked.setClassMissing();
      return blanked;
    };
  }

  private static double[] predict(
      Classifier model, Instances header, int size, IntFunction<Instance> rows, boolean asWekaTests)
      throws Exception {
    synchronized (model) {
      Checkpoint fitted = new Checkpoint(model);
      try {
        return scores(model, header, size, rows, asWekaTests || fitted.isEmpty() ? null : fitted);
      } finally {
        fitted.restore();
      }
    }
  }

  /**
   * One score per row and class, by the same calls that Weka's Evaluation makes. If {@code fitted} is
   * not null, the model goes back to it after each row.
   */
  private static double[] scores(
      Classifier model, Instances header, int size, IntFunction<Instance> rows, Checkpoint fitted)
      throws Exception {
    int classes = header.numClasses();
    double[] scores = new double[Math.multiplyExact(size, classes)];
    double[][] batch = null;
    if (fitted == null
        && model instanceof BatchPredictor
        && ((BatchPredictor) model).implementsMoreEfficientBatchPrediction()) {
      Instances all = new Instances(header, size);
      for (int row = 0; row < size; row++) {
        all.add(rows.apply(row));
      }
      batch = ((BatchPredictor) model).distributionsForInstances(all);
    }
    try (Queries queries = new Queries(size, rows)) {
      for (int row = 0; row < size; row++) {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedException();
        }
        double[] distribution = batch != null ? batch[row] : predictRow(model, header, queries.next());
        System.arraycopy(distribution, 0, scores, row * classes, classes);
        if (fitted != null) {
          fitted.restore();
        }
      }
    }
    return scores;
  }

  private static double[] predictRow(Classifier model, Instances header, Instance row)
      throws Exception {
    row.setDataset(header);
    return model.distributionForInstance(row);
  }

  static Instances subset(Instances data, int[] rows) throws Exception {
    Instances header = new Instances(data, 0);
    // Copies of Instances share attributes, and only numeric and nominal ones are thread-safe.
    if (header.checkForAttributeType(Attribute.DATE)
        || header.checkForAttributeType(Attribute.STRING)
        || header.checkForAttributeType(Attribute.RELATIONAL)) {
      header = copy(header, Instances.class);
    }
    Instances subset = new Instances(header, rows.length);
    for (int row : rows) {
      subset.add(data.get(row));
    }
    return subset;
  }

  static <T> T copy(T original, Class<T> type) throws Exception {
    Object copy = new SerializedObject(original).getObject();
    if (copy == null) {
      throw new IllegalStateException(
          "Weka cannot copy " + original.getClass().getName() + ". Its jar must be on the class"
              + " path when Java starts, and no serial filter may block it.");
    }
    return type.cast(copy);
  }
}
