package wekabridge.filters;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.function.Consumer;
import weka.core.Option;
import weka.core.Utils;

/**
 * One option that takes a value, declared once for listing, reading and writing.
 *
 * <p>An option that is not given keeps its value, which in a new scheme is the default. One whose
 * value is empty is not written.
 */
public final class Setting {
  private final String flag;
  private final String help;
  private final Object value;
  private final Consumer<String> setter;

  public Setting(String flag, String help, Object value, Consumer<String> setter) {
    this.flag = flag;
    this.help = help;
    this.value = value;
    this.setter = setter;
  }

  public static Enumeration<Option> listed(List<Setting> own, Enumeration<Option> inherited) {
    List<Option> options = new ArrayList<>();
    for (Setting each : own) {
      options.add(new Option("\t" + each.help, each.flag, 1, "-" + each.flag + " <value>"));
    }
    options.addAll(Collections.list(inherited));
    return Collections.enumeration(options);
  }

  public static void read(List<Setting> own, String[] options) throws Exception {
    for (Setting each : own) {
      String text = Utils.getOption(each.flag, options);
      if (!text.isEmpty()) {
        each.setter.accept(text);
      }
    }
  }

  public static String[] written(List<Setting> own, String... inherited) {
    List<String> options = new ArrayList<>();
    own.stream()
        .filter(each -> !each.value.equals(""))
        .forEach(each -> Collections.addAll(options, "-" + each.flag, each.value.toString()));
    Collections.addAll(options, inherited);
    return options.toArray(new String[0]);
  }

  public static int atLeastOne(String flag, int value) {
    if (value < 1) {
      throw new IllegalArgumentException(flag + " must be at least 1, not " + value);
    }
    return value;
  }

  public static double share(String flag, double value) {
    if (!(value > 0 && value <= 1)) {
      throw new IllegalArgumentException(flag + " must be above 0 and at most 1, not " + value);
    }
    return value;
  }
}
