package wekabridge.filters;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import weka.core.TechnicalInformation;

/** SMOTE in which the rows that are harder to learn seed more. */
public class ADASYN extends DirectedOverSampler {
  private static final long serialVersionUID = 1L;

  @Override
  String purpose() {
    return "Adds rows as SMOTE does. Each row seeds them in proportion to how many of its nearest"
        + " neighbours have another class.";
  }

  @Override
  int[] offspringCounts(Survey survey, int[] members, int wanted, Random random)
      throws InterruptedException {
    double[] hardness = survey.shareOfStrangers(members, getNeighbours());
    double total = Arrays.stream(hardness).sum();
    if (total == 0) {
      return new int[members.length];
    }
    double[] shares = Arrays.stream(hardness).map(own -> own / total * wanted).toArray();
    int[] rounded = Arrays.stream(shares).mapToInt(share -> (int) Math.rint(share)).toArray();
    // The paper rounds each share, which loses most of them when they are below a half.
    boolean isFarOff = Math.abs(Arrays.stream(rounded).sum() - wanted) > wanted / 2.0;
    return isFarOff ? byLargestRemainder(shares, wanted, random) : rounded;
  }

  private static int[] byLargestRemainder(double[] shares, int total, Random random) {
    int[] counts = Arrays.stream(shares).mapToInt(share -> (int) share).toArray();
    double[] lots = random.doubles(shares.length).toArray();
    IntStream.range(0, shares.length)
        .boxed()
        .sorted(
            Comparator.<Integer>comparingDouble(at -> -(shares[at] % 1))
                .thenComparingDouble(at -> lots[at]))
        .limit(total - Arrays.stream(counts).sum())
        .forEach(at -> counts[at]++);
    return counts;
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.of(
        "Haibo He and Yang Bai and Edwardo A. Garcia and Shutao Li",
        2008,
        "ADASYN: Adaptive Synthetic Sampling Approach for Imbalanced Learning",
        "IEEE International Joint Conference on Neural Networks");
  }

  public static void main(String[] arguments) {
    runFilter(new ADASYN(), arguments);
  }
}
