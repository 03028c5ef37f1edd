package wekabridge.classifiers;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.core.Utils;
import weka.core.matrix.Matrix;

/**
 * How a {@link Stack} combines its members: a logistic regression on the logs of their scores, with
 * one weight for each member and an intercept for each class.
 *
 * <p>A member's scores are one array, in which each row has a score for each class.
 */
public final class Blend implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A negative weight could reverse the ranking when a class has few rows. */
  private static final double LEAST_WEIGHT = 0.001;

  /** The penalty for each weight's squared distance from an equal share. */
  private static final double PENALTY = 1.5;

  /** The intercept of a class that has no rows. Its probability rounds to 0. */
  private static final double NEVER = -1000;

  private final double[] weights;
  private final double[] intercepts;

  /** Added to each score, since n rows are no evidence for a score below 1 / n. */
  private final double smoothing;

  private Blend(double[] weights, double[] intercepts, double smoothing) {
    this.weights = weights;
    this.intercepts = intercepts;
    this.smoothing = smoothing;
  }

  /** From the scores of rows that the members were not trained on. Each has a class and a weight. */
  public static Blend fit(double[][] scores, int[] actual, double[] rowWeights, int classes) {
    return new Regression(scores, actual, rowWeights, classes).solve();
  }

  /** Reads what {@link #toString} writes. */
  public static Blend parse(String text) {
    double[][] parts = Arrays.stream(text.split("/")).map(Blend::numbers).toArray(double[][]::new);
    boolean areFinite = Arrays.stream(parts).flatMapToDouble(Arrays::stream).allMatch(Double::isFinite);
    if (!areFinite || parts.length != 3 || parts[2].length != 1 || parts[2][0] <= 0) {
      throw new IllegalArgumentException(
          "-blend must be weights/intercepts/smoothing, such as 0.5,0.5/0,0/0.001, not " + text);
    }
    return new Blend(parts[0], parts[1], parts[2][0]);
  }

  private static double[] numbers(String text) {
    return Arrays.stream(text.split(",")).mapToDouble(Double::parseDouble).toArray();
  }

  private static String text(double[] numbers) {
    return Arrays.stream(numbers).mapToObj(Double::toString).collect(Collectors.joining(","));
  }

  @Override
  public String toString() {
    return text(weights) + "/" + text(intercepts) + "/" + smoothing;
  }

  public double[] weights() {
    return weights.clone();
  }

  int classes() {
    return intercepts.length;
  }

  /** The probabilities, laid out as each member's scores are. */
  public double[] combine(double[][] scores) {
    double[] combined = new double[scores[0].length];
    for (int start = 0; start < combined.length; start += classes()) {
      double[] logs = intercepts.clone();
      for (int member = 0; member < weights.length; member++) {
        for (int label = 0; label < logs.length; label++) {
          logs[label] += weights[member] * Math.log(scores[member][start + label] + smoothing);
        }
      }
      System.arraycopy(Utils.logs2probs(logs), 0, combined, start, logs.length);
    }
    return combined;
  }

  /** Newton's method. A point holds the weights, and then the intercepts. */
  private static final class Regression {
    private static final int MOST_STEPS = 100;
    private static final double SHORTEST_STEP = 1e-9;

    private final double[][] scores;
    private final int[] actual;
    private final double[] rowWeights;
    private final int members;
    private final int[] counts;
    private final int[] present;
    private final double smoothing;

    Regression(double[][] scores, int[] actual, double[] rowWeights, int classes) {
      double mean = Utils.mean(rowWeights);
      this.scores = scores;
      this.actual = actual;
      this.rowWeights = Arrays.stream(rowWeights).map(weight -> weight / mean).toArray();
      members = scores.length;
      smoothing = 1.0 / Math.max(1, actual.length);
      counts = new int[classes];
      Arrays.stream(actual).forEach(label -> counts[label]++);
      present = IntStream.range(0, classes).filter(label -> counts[label] > 0).toArray();
    }

    Blend solve() {
      double[] point = new double[members + counts.length];
      Arrays.fill(point, 0, members, 1.0 / members);
      if (present.length < 2) {
        return blendAt(point); // these rows cannot tell a good member from a bad one
      }
      Arrays.setAll(point, at -> at >= members && counts[at - members] == 0 ? NEVER : point[at]);
      double loss = loss(point);
      for (int step = 0; step < MOST_STEPS; step++) {
        double[] direction = direction(point);
        double[] next = moved(point, direction, 1);
        double nextLoss = loss(next);
        for (double length = 0.5; !(nextLoss < loss) && length > SHORTEST_STEP; length /= 2) {
          next = moved(point, direction, length);
          nextLoss = loss(next);
        }
        if (!(nextLoss < loss)) {
          break;
        }
        boolean isSettled = loss - nextLoss < 1e-12 * loss;
        System.arraycopy(next, 0, point, 0, point.length);
        loss = nextLoss;
        if (isSettled) {
          break;
        }
      }
      return blendAt(point);
    }

    private Blend blendAt(double[] point) {
      return new Blend(
          Arrays.copyOf(point, members), Arrays.copyOfRange(point, members, point.length), smoothing);
    }

    private double[] moved(double[] point, double[] direction, double length) {
      double[] next = new double[point.length];
      Arrays.setAll(next, at -> point[at] + length * direction[at]);
      Arrays.setAll(next, at -> at < members ? Math.max(LEAST_WEIGHT, next[at]) : next[at]);
      return next;
    }

    /** Platt's targets stop short of 0 and 1, so that a few rows cannot make the model certain. */
    private double target(int row, int label) {
      double doubt = 1.0 / (counts[actual[row]] + 2);
      return label == actual[row] ? 1 - doubt : doubt / (present.length - 1);
    }

    private double loss(double[] point) {
      double[] fitted = blendAt(point).combine(scores);
      double loss = 0;
      for (int row = 0; row < actual.length; row++) {
        for (int label : present) {
          loss -= rowWeights[row] * target(row, label) * Math.log(fitted[row * counts.length + label]);
        }
      }
      for (int member = 0; member < members; member++) {
        loss += PENALTY * Math.pow(point[member] - 1.0 / members, 2);
      }
      return loss;
    }

    private double[] direction(double[] point) {
      double[] fitted = blendAt(point).combine(scores);
      double[] gradient = new double[point.length];
      double[][] hessian = new double[point.length][point.length];
      for (int row = 0; row < actual.length; row++) {
        addRow(row, fitted, gradient, hessian);
      }
      for (int member = 0; member < members; member++) {
        gradient[member] += 2 * PENALTY * (point[member] - 1.0 / members);
        hessian[member][member] += 2 * PENALTY;
      }
      // A weight that presses on its bound stays, as does one intercept: only differences count.
      int[] free =
          IntStream.concat(
                  IntStream.range(0, members).filter(at -> point[at] > LEAST_WEIGHT || gradient[at] < 0),
                  Arrays.stream(present).skip(1).map(label -> members + label))
              .toArray();
      Matrix slopes = new Matrix(gradient, gradient.length).getMatrix(free, 0, 0);
      Matrix ridge = Matrix.identity(free.length, free.length).times(1e-9);
      Matrix solved = new Matrix(hessian).getMatrix(free, free).plus(ridge).solve(slopes);
      double[] direction = new double[point.length];
      for (int at = 0; at < free.length; at++) {
        direction[free[at]] = -solved.get(at, 0);
      }
      return direction;
    }

    /** A row's curvature is the covariance of its inputs, under the fitted probabilities. */
    private void addRow(int row, double[] fitted, double[] gradient, double[][] hessian) {
      double[] means = new double[gradient.length];
      double[] inputs = new double[members + 1];
      int[] places = IntStream.rangeClosed(0, members).toArray();
      for (int label : present) {
        int cell = row * counts.length + label;
        Arrays.setAll(inputs, at -> at < members ? Math.log(scores[at][cell] + smoothing) : 1);
        places[members] = members + label;
        for (int i = 0; i <= members; i++) {
          gradient[places[i]] += rowWeights[row] * (fitted[cell] - target(row, label)) * inputs[i];
          means[places[i]] += fitted[cell] * inputs[i];
          for (int j = 0; j <= members; j++) {
            hessian[places[i]][places[j]] += rowWeights[row] * fitted[cell] * inputs[i] * inputs[j];
          }
        }
      }
      for (int i = 0; i < means.length; i++) {
        for (int j = 0; j < means.length; j++) {
          hessian[i][j] -= rowWeights[row] * means[i] * means[j];
        }
      }
    }
  }
}
