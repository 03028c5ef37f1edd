package wekabridge.filters;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import weka.core.TechnicalInformation;

/** Removes rows with a near neighbour of another class, except those of the smallest class. */
public class EditedNeighbours extends NeighbourCleaner {
  private static final long serialVersionUID = 1L;

  private int nearestNeighbors = 3;

  @Override
  String purpose() {
    return "Removes each row whose nearest neighbours are not all of its class."
        + " Rows of the smallest class stay.";
  }

  @Override
  int neighbourCount() {
    return nearestNeighbors;
  }

  @Override
  boolean shouldRemove(int row, int[] classes, int[][] neighbours) {
    return Arrays.stream(neighbours[row]).anyMatch(other -> classes[other] != classes[row]);
  }

  @Override
  List<Setting> settings() {
    Consumer<String> setter = text -> setNearestNeighbors(Integer.parseInt(text));
    return List.of(
        new Setting("K", "Number of nearest neighbours (default 3)", nearestNeighbors, setter));
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.of(
        "Dennis L. Wilson",
        1972,
        "Asymptotic Properties of Nearest Neighbor Rules Using Edited Data",
        "IEEE Transactions on Systems, Man, and Cybernetics, 2(3)");
  }

  public int getNearestNeighbors() {
    return nearestNeighbors;
  }

  public void setNearestNeighbors(int value) {
    nearestNeighbors = Setting.atLeastOne("-K", value);
  }

  public static void main(String[] arguments) {
    runFilter(new EditedNeighbours(), arguments);
  }
}
