package wekabridge.bridge;

import java.security.CodeSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import weka.core.Utils;
import weka.core.WekaPackageClassLoaderManager;

/**
 * Lets the schemes of packages and extra jars take turns. Private copies do not keep them apart if
 * they have static state, as LibSVM has in its random generator.
 */
public final class Packages {
  /** Those whose source was read, and has no such state. */
  private static final Set<String> SAFE =
      Set.of("weka.classifiers.meta.RotationForest", "weka.filters.supervised.instance.SMOTE");

  private static final Pattern WORD = Pattern.compile("(?<![\\w.-])[A-Za-z_][\\w.$]*");
  private static final Map<String, Boolean> IS_UNSAFE = new ConcurrentHashMap<>();

  /** One for all, since two packages can share a library. */
  private static final ReentrantLock TURN = new ReentrantLock(true);

  private Packages() {}

  /** The task of a scheme, which is an object or a command line. It waits for its turn if need be. */
  public static <T> Callable<T> inTurn(Object scheme, Callable<T> task) {
    if (mayRunInParallel(scheme)) {
      return task;
    }
    return () -> {
      TURN.lockInterruptibly();
      try {
        return task.call();
      } finally {
        TURN.unlock();
      }
    };
  }

  /** A command line names the members at every depth. */
  public static boolean mayRunInParallel(Object scheme) {
    String line = scheme instanceof String ? (String) scheme : Utils.toCommandLine(scheme);
    return WORD.matcher(line)
        .results()
        .noneMatch(word -> IS_UNSAFE.computeIfAbsent(word.group(), Packages::isUnsafe));
  }

  private static boolean isUnsafe(String word) {
    try {
      CodeSource jar = jarOf(WekaPackageClassLoaderManager.forName(word, false));
      return jar != null
          && !jar.equals(jarOf(Utils.class))
          && !word.startsWith("wekabridge.")
          && !SAFE.contains(word);
    } catch (ClassNotFoundException | LinkageError noClass) {
      return false;
    }
  }

  private static CodeSource jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource();
  }
}
