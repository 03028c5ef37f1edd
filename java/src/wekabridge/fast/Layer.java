package wekabridge.fast;

import java.util.Arrays;
import weka.classifiers.functions.neural.NeuralConnection;
import weka.classifiers.functions.neural.NeuralNode;

/**
 * Sigmoid units that all read the same inputs, with copies of the weights of Weka's nodes. The first
 * input is always 1, so that a unit's bias is its first weight.
 */
final class Layer {
  /** Further from 0 than this, Weka takes a sigmoid as exactly 0 or 1. */
  private static final double SATURATION = 45;

  final double[] inputs;
  /** After a 1, so that they can be the inputs of the next layer. */
  final double[] outputs;
  /** How far each output should rise. */
  final double[] errors;

  private final NeuralNode[] nodes;
  private final double[] sums;
  private final double[][] weights;
  /** The last change of each weight, which momentum carries on. */
  private final double[][] changes;

  Layer(NeuralConnection[] units, double[] inputs) {
    this.inputs = inputs;
    nodes = Arrays.copyOf(units, units.length, NeuralNode[].class);
    outputs = new double[nodes.length + 1];
    outputs[0] = 1;
    errors = new double[nodes.length];
    sums = new double[nodes.length];
    weights = new double[nodes.length][];
    changes = new double[nodes.length][inputs.length];
    Arrays.setAll(weights, unit -> Arrays.copyOf(nodes[unit].getWeights(), inputs.length));
  }

  void feedForward() {
    DotProducts.of(weights, inputs, sums);
    for (int unit = 0; unit < sums.length; unit++) {
      double sum = sums[unit];
      outputs[unit + 1] = sum < -SATURATION ? 0 : sum > SATURATION ? 1 : 1 / (1 + Math.exp(-sum));
    }
  }

  /** Moves the weights against the errors, after passing those to the layer below, if any. */
  void learn(double rate, double momentum, Layer below) {
    for (int unit = 0; unit < errors.length; unit++) {
      double output = outputs[unit + 1];
      double delta = errors[unit] * (output * (1 - output));
      errors[unit] = 0;
      if (below != null) {
        below.blame(delta, weights[unit]);
      }
      step(weights[unit], changes[unit], rate * delta, momentum);
    }
  }

  private void blame(double delta, double[] weightsAbove) {
    for (int unit = 0; unit < errors.length; unit++) {
      errors[unit] += delta * weightsAbove[unit + 1];
    }
  }

  private void step(double[] own, double[] lastChanges, double size, double momentum) {
    for (int at = 0; at < own.length; at++) {
      double change = size * inputs[at] + momentum * lastChanges[at];
      own[at] += change;
      lastChanges[at] = change;
    }
  }

  boolean isFinite() {
    for (double[] own : weights) {
      for (double weight : own) {
        if (!Double.isFinite(weight)) {
          return false;
        }
      }
    }
    return true;
  }

  void writeToNodes() {
    for (int unit = 0; unit < nodes.length; unit++) {
      System.arraycopy(weights[unit], 0, nodes[unit].getWeights(), 0, inputs.length);
      System.arraycopy(changes[unit], 0, nodes[unit].getChangeInWeights(), 0, inputs.length);
    }
  }
}
