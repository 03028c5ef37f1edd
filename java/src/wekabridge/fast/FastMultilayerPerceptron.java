package wekabridge.fast;

import weka.classifiers.functions.MultilayerPerceptron;
import weka.classifiers.functions.neural.NeuralConnection;
import weka.core.Capabilities;
import weka.core.Instances;

/**
 * MultilayerPerceptron that learns the same weights, bit for bit, on plain arrays.
 *
 * <p>Weka prepares the rows and draws the first weights. It also runs the last epoch, which leaves
 * every other field as Weka would have it.
 */
public final class FastMultilayerPerceptron extends MultilayerPerceptron implements Accelerator {
  private static final long serialVersionUID = 1L;
  private static final int CHECKED_EPOCHS = 3;

  static MultilayerPerceptron like(MultilayerPerceptron stock) {
    return Fields.copy(MultilayerPerceptron.class, stock, new FastMultilayerPerceptron());
  }

  @Override
  public MultilayerPerceptron stock() {
    return Fields.copy(MultilayerPerceptron.class, this, new MultilayerPerceptron());
  }

  /** Only a number of epochs that is fixed in advance. */
  static boolean handles(MultilayerPerceptron model) {
    return !model.getGUI() && !model.getResume() && model.getValidationSetSize() == 0;
  }

  static void shorten(MultilayerPerceptron model) {
    model.setTrainingTime(Math.min(model.getTrainingTime(), CHECKED_EPOCHS));
  }

  @Override
  public void initializeClassifier(Instances data) throws Exception {
    super.initializeClassifier(data);
    boolean isUsable =
        handles(this)
            && data.numAttributes() > 1
            && data.classAttribute().isNominal()
            && data.numClasses() > 1
            && totalWeight > 0
            && Double.isFinite(totalWeight);
    if (isUsable) {
      runEpochs(getTrainingTime() - 1);
    }
  }

  /** If the network diverges, nothing is changed, and Weka finds that out and deals with it. */
  private void runEpochs(int epochs) throws Exception {
    DesignMatrix table = new DesignMatrix((Instances) Fields.get(this, "m_instances"));
    table.fillGapsWithZero();
    Network network = new Network((NeuralConnection[]) Fields.get(this, "m_outputs"));
    for (int epoch = 1; epoch <= epochs; epoch++) {
      runEpoch(network, table, getDecay() ? epoch : 1);
      if (!network.isFinite()) {
        return;
      }
    }
    network.writeToNodes();
    Fields.set(this, "m_epoch", epochs);
    Fields.set(this, "m_numItsPerformed", epochs);
  }

  private void runEpoch(Network network, DesignMatrix table, int decay) throws InterruptedException {
    for (int row = 0; row < table.rows.length; row++) {
      SpareCores.stopIfInterrupted();
      double rate = getLearningRate() * table.weights[row] / decay;
      network.learn(table.rows[row], table.labels[row], rate, getMomentum());
    }
  }

  /** Weka's refusals name the owner of the capabilities. */
  @Override
  public Capabilities getCapabilities() {
    return stock().getCapabilities();
  }
}
