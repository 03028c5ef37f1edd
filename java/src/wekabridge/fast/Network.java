package wekabridge.fast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.neural.NeuralConnection;
import weka.classifiers.functions.neural.NeuralNode;

/** Backpropagation, one row at a time, on the layers of an untrained network of Weka's. */
final class Network {
  /** From the first hidden layer to the one with a unit for each class. */
  private final Layer[] layers;

  /** Takes the ends from which Weka reads the score of each class. */
  Network(NeuralConnection[] ends) {
    NeuralConnection[] units = new NeuralConnection[ends.length];
    Arrays.setAll(units, label -> ends[label].getInputs()[0]);
    List<NeuralConnection[]> upwards = new ArrayList<>();
    while (units[0] instanceof NeuralNode) {
      upwards.add(0, units);
      units = Arrays.copyOf(units[0].getInputs(), units[0].getNumInputs());
    }
    double[] inputs = new double[units.length + 1];
    layers = new Layer[upwards.size()];
    for (int depth = 0; depth < layers.length; depth++) {
      layers[depth] = new Layer(upwards.get(depth), inputs);
      inputs = layers[depth].outputs;
    }
  }

  /** The cells follow a 1, and a missing one is 0. */
  void learn(double[] cells, int actual, double rate, double momentum) {
    System.arraycopy(cells, 0, layers[0].inputs, 0, cells.length);
    for (Layer layer : layers) {
      layer.feedForward();
    }
    Layer top = layers[layers.length - 1];
    for (int label = 0; label < top.errors.length; label++) {
      top.errors[label] = (label == actual ? 1 : 0) - top.outputs[label + 1];
    }
    for (int depth = layers.length - 1; depth >= 0; depth--) {
      layers[depth].learn(rate, momentum, depth == 0 ? null : layers[depth - 1]);
    }
  }

  /** An overflow or a NaN anywhere in learning leaves a weight that is never finite again. */
  boolean isFinite() {
    return Arrays.stream(layers).allMatch(Layer::isFinite);
  }

  void writeToNodes() {
    for (Layer layer : layers) {
      layer.writeToNodes();
    }
  }
}
