package wekabridge.fast;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instances;

/** One of Weka's classifiers that has an accelerator. */
final class Replacement<T extends Classifier> {
  private final Class<T> stock;
  private final Predicate<T> handles;
  private final UnaryOperator<T> standIn;
  private final long knownChecksum;
  private final String[] repeated;
  private Consumer<T> shorten = member -> {};
  private UnaryOperator<Instances> narrow = sample -> sample;
  private boolean keepsBytes = true;

  /**
   * @param handles whether the accelerator takes an untrained classifier's options
   * @param standIn makes the accelerated classifier, and may change the one that it is given
   * @param knownChecksum the checksum of the repeated classes in Weka 3.9.7
   * @param repeated Weka's classes whose behaviour the accelerator repeats or relies on
   */
  Replacement(
      Class<T> stock,
      Predicate<T> handles,
      UnaryOperator<T> standIn,
      long knownChecksum,
      String... repeated) {
    this.stock = stock;
    this.handles = handles;
    this.standIn = standIn;
    this.knownChecksum = knownChecksum;
    this.repeated = repeated;
  }

  /** For a classifier that takes long even on a sample: how the check cuts its training short. */
  Replacement<T> checkedAfter(Consumer<T> shorten) {
    this.shorten = shorten;
    return this;
  }

  /** For a classifier that takes long on a wide sample: what the check gives it instead. */
  Replacement<T> checkedOn(UnaryOperator<Instances> narrow) {
    this.narrow = narrow;
    return this;
  }

  /** For an accelerator that gives Weka's predictions, but not the bytes of Weka's model. */
  Replacement<T> onlyIfThrownAway() {
    keepsBytes = false;
    return this;
  }

  boolean keepsBytes() {
    return keepsBytes;
  }

  Instances trialOf(Instances sample) {
    return narrow.apply(sample);
  }

  /** The copy of a member that the check trains. */
  Classifier trialOf(Classifier member) throws Exception {
    T trial = stock.cast(AbstractClassifier.makeCopy(member));
    shorten.accept(trial);
    return trial;
  }

  boolean appliesTo(Classifier member) {
    return member.getClass() == stock && handles.test(stock.cast(member));
  }

  Classifier standInFor(Classifier member) {
    return standIn.apply(stock.cast(member));
  }

  /** Empty if the repeated classes are the known ones, and otherwise their checksum. */
  String mismatch() throws IOException {
    CRC32 checksum = new CRC32();
    for (String name : repeated) {
      try (InputStream code = stock.getResourceAsStream("/weka/" + name + ".class")) {
        checksum.update(code == null ? new byte[0] : code.readAllBytes());
      }
    }
    long found = checksum.getValue();
    return found == knownChecksum ? "" : stock.getSimpleName() + ": " + found + "\n";
  }
}
