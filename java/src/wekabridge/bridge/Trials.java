package wekabridge.bridge;

import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Vote;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.WeightedInstancesHandler;
import wekabridge.bridge.FilteredFolds.Filtered;
import wekabridge.fast.Garbage;

/**
 * Trains and tests schemes on the folds of one pair of tables. A scheme runs only once on a fold, be
 * it alone or as a member of a Vote.
 */
public final class Trials {
  private final Instances training;
  private final Instances test;
  private final Map<String, Slot> slots = new ConcurrentHashMap<>();
  private final AtomicInteger trained = new AtomicInteger();
  private final FilteredFolds filteredFolds = new FilteredFolds();

  /** What one fold yields. */
  public static final class Fold {
    public final double[] scores;
    public final int boostingRounds;
    public final Fit fit;

    Fold(double[] scores, int boostingRounds, Fit fit) {
      this.fit = fit;
      this.scores = scores;
      this.boostingRounds = boostingRounds;
    }
  }

  private static final class Slot {
    final ReentrantLock lock = new ReentrantLock();
    SoftReference<Fold> fold = new SoftReference<>(null);
  }

  public Trials(Instances training, Instances test) {
    this.training = training;
    this.test = test;
  }

  /** How many models have been trained. */
  public int trained() {
    return trained.get();
  }

  /** How often filters have been fitted for all schemes together. */
  public int filtered() {
    return filteredFolds.fitted.get();
  }

  /** {@code keys} are of the scheme and then of each member: a word for the fold, and its text. */
  public Callable<Fold> fold(Classifier template, String[] keys, int[] trainingRows, int[] testRows) {
    return Packages.inTurn(template, () -> {
      if (!isPlainVote(template, keys.length - 1, trainingRows)) {
        return once(template, keys[0], trainingRows, testRows);
      }
      Vote vote = Learning.copy((Vote) template, Vote.class);
      Classifier[] members = vote.getClassifiers();
      Fit fit = new Fit();
      // The members that another thread is at come last, so that this one does not wait idly.
      for (boolean mayWait : new boolean[] {false, true}) {
        for (int at = 0; at < members.length; at++) {
          if (!(members[at] instanceof Answers) && (mayWait || !slot(keys[at + 1]).lock.isLocked())) {
            Fold own = once(members[at], keys[at + 1], trainingRows, testRows);
            members[at] = new Answers(own.scores);
            fit.add(own.fit);
          }
        }
      }
      return new Fold(Learning.scores(vote, Learning.subset(test, testRows)), 0, fit);
    });
  }

  private Slot slot(String key) {
    return slots.computeIfAbsent(key, absent -> new Slot());
  }

  private Fold once(Classifier template, String key, int[] trainingRows, int[] testRows)
      throws Exception {
    Slot slot = slot(key);
    slot.lock.lockInterruptibly();
    try {
      Fold fold = slot.fold.get();
      if (fold == null) {
        Garbage.collectIfDueAndLarge(Transfer.ROW_BYTES * trainingRows.length);
        Fit fit = new Fit();
        Classifier untrained = Learning.copy(template, Classifier.class);
        Instances rows = Learning.subset(training, trainingRows);
        Callable<Instances> tested = () -> Learning.subset(test, testRows);
        Filtered filtered = filteredFolds.of(untrained, key.split(" ", 2)[0], rows, tested);
        Classifier model = fit.train(untrained, rows, filtered);
        trained.incrementAndGet();
        double[] scores =
            filtered == null
                ? Learning.scores(model, tested.call())
                : Learning.scores(Members.of(model)[0], filtered.test());
        fold = new Fold(scores, Members.boostingRounds(model), fit);
        slot.fold = new SoftReference<>(fold);
      }
      return fold;
    } finally {
      slot.lock.unlock();
    }
  }

  /** Whether it is a Vote that gives each member the very same rows, and asks each once a row. */
  private boolean isPlainVote(Classifier template, int members, int[] rows) {
    if (template.getClass() != Vote.class || !training.classAttribute().isNominal()) {
      return false;
    }
    Vote vote = (Vote) template;
    double weight = training.get(rows[0]).weight();
    return vote.getCombinationRule().getSelectedTag().getID() == Vote.AVERAGE_RULE
        && vote.getPreBuiltClassifiers().length == 0
        && vote.getClassifiers().length == members
        && Arrays.stream(rows).noneMatch(row -> training.get(row).classIsMissing())
        && (Arrays.stream(vote.getClassifiers()).allMatch(WeightedInstancesHandler.class::isInstance)
            || Arrays.stream(rows).allMatch(row -> training.get(row).weight() == weight));
  }

  /** Stands in for a member, and repeats its scores row by row. */
  private static final class Answers extends AbstractClassifier {
    private static final long serialVersionUID = 1L;

    private final double[] scores;
    private int given;

    Answers(double[] scores) {
      this.scores = scores;
    }

    @Override
    public void buildClassifier(Instances data) {
      throw new UnsupportedOperationException("These answers are given.");
    }

    @Override
    public double[] distributionForInstance(Instance row) {
      given += row.numClasses();
      return Arrays.copyOfRange(scores, given - row.numClasses(), given);
    }
  }
}
