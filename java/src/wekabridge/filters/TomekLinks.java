package wekabridge.filters;

import java.util.List;
import weka.core.TechnicalInformation;

/** Removes rows that are in a Tomek link, except those of the smallest class. */
public class TomekLinks extends NeighbourCleaner {
  private static final long serialVersionUID = 1L;

  @Override
  String purpose() {
    return "Removes rows in Tomek links: pairs of different classes that are each other's nearest"
        + " neighbour. Rows of the smallest class stay.";
  }

  @Override
  int neighbourCount() {
    return 1;
  }

  @Override
  boolean shouldRemove(int row, int[] classes, int[][] neighbours) {
    int other = neighbours[row][0];
    return classes[other] != classes[row] && neighbours[other][0] == row;
  }

  @Override
  List<Setting> settings() {
    return List.of();
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.of(
        "Ivan Tomek",
        1976,
        "Two Modifications of CNN",
        "IEEE Transactions on Systems, Man, and Cybernetics, 6(11)");
  }

  public static void main(String[] arguments) {
    runFilter(new TomekLinks(), arguments);
  }
}
