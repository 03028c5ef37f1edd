package wekabridge.bridge;

import java.util.concurrent.Callable;
import weka.clusterers.ClusterEvaluation;
import weka.clusterers.Clusterer;
import weka.core.Instance;
import weka.core.Instances;

/** Clustering, as tasks for a {@link ThreadPool}. As in {@link Learning}, a model stays as fitted. */
public final class Clusters {
  private Clusters() {}

  public static Callable<Clusterer> fit(Clusterer template, Instances rows) {
    return () -> {
      Clusterer model = Learning.copy(template, Clusterer.class);
      model.buildClusterer(rows);
      return model;
    };
  }

  /** Each row's cluster, or -1 if it is in none. */
  public static Callable<int[]> assign(Clusterer model, Instances rows) {
    return () -> {
      synchronized (model) {
        Checkpoint fitted = new Checkpoint(model);
        int[] clusters = new int[rows.size()];
        for (int row = 0; row < clusters.length; row++) {
          if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedException();
          }
          try {
            clusters[row] = clusterOf(model, rows.get(row));
          } finally {
            fitted.restore();
          }
        }
        return clusters;
      }
    };
  }

  /** A plain Exception is how a clusterer says that a row is noise. */
  private static int clusterOf(Clusterer model, Instance row) throws Exception {
    try {
      return model.clusterInstance(row);
    } catch (Exception error) {
      if (error.getClass() != Exception.class) {
        throw error;
      }
      return -1;
    }
  }

  /** The Explorer's account of the clusters of these rows, against their class if they have one. */
  public static Callable<String> evaluate(Clusterer model, Instances rows) {
    return () -> {
      ClusterEvaluation evaluation = new ClusterEvaluation();
      synchronized (model) {
        evaluation.setClusterer(Learning.copy(model, Clusterer.class));
      }
      evaluation.evaluateClusterer(rows, "", false);
      return evaluation.clusterResultsToString();
    };
  }

  /** What Weka's command line prints. It gives Cobweb and Canopy their rows one at a time. */
  public static Callable<String> command(Clusterer template, String[] options) {
    return () -> ClusterEvaluation.evaluateClusterer(template, options);
  }
}
