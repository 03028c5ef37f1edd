package wekabridge.bridge;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.NormalizableDistance;
import weka.core.OptionHandler;
import weka.filters.unsupervised.attribute.AddID;
import wekabridge.fast.Fields;

/**
 * What a fitted model or filter changes in itself when it is shown a row, kept so that it can be put
 * back. A distance widens its ranges to cover the row, as in IBk and LWL, and AddID counts the row.
 */
final class Checkpoint {
  private static final ClassValue<List<Field>> REFERENCES =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
              boolean isReference = !field.getType().isPrimitive();
              if (isReference && !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                fields.add(field);
              }
            }
          }
          return fields;
        }
      };

  private final Map<double[], double[]> ranges = new IdentityHashMap<>();
  private final Map<AddID, Object> counters = new IdentityHashMap<>();

  Checkpoint(Object fitted) throws Exception {
    for (Object part : partsOf(fitted)) {
      // Wrappers keep an untrained base beside the trained copies, and its distance has no rows.
      if (part instanceof NormalizableDistance && ((NormalizableDistance) part).getInstances() != null) {
        for (double[] range : ((NormalizableDistance) part).getRanges()) {
          ranges.put(range, range.clone());
        }
      } else if (part instanceof AddID) {
        counters.put((AddID) part, Fields.get(part, "m_Counter"));
      }
    }
  }

  boolean isEmpty() {
    return ranges.isEmpty() && counters.isEmpty();
  }

  void restoreRanges() {
    ranges.forEach((range, saved) -> System.arraycopy(saved, 0, range, 0, saved.length));
  }

  void restore() throws ReflectiveOperationException {
    restoreRanges();
    for (Map.Entry<AddID, Object> counter : counters.entrySet()) {
      Fields.set(counter.getKey(), "m_Counter", counter.getValue());
    }
  }

  /** The classifiers, filters, searches and distances in it, at any depth; not a tree's nodes. */
  private static Set<Object> partsOf(Object fitted) throws IllegalAccessException {
    Set<Object> parts = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> waiting = new ArrayDeque<>(List.of(fitted));
    while (!waiting.isEmpty()) {
      Object part = waiting.pop();
      if (parts.add(part)) {
        for (Object inner : contentsOf(part)) {
          if (mayHoldParts(inner)) {
            waiting.push(inner);
          }
        }
      }
    }
    return parts;
  }

  private static boolean mayHoldParts(Object object) {
    if (object instanceof Object[]) {
      Class<?> element = object.getClass();
      while (element.isArray()) {
        element = element.getComponentType();
      }
      return !element.isPrimitive();
    }
    return object instanceof OptionHandler
        || object instanceof Classifier
        || object instanceof Collection && !(object instanceof Instances);
  }

  private static Collection<?> contentsOf(Object part) throws IllegalAccessException {
    if (part instanceof Object[]) {
      return Arrays.asList((Object[]) part);
    }
    if (part instanceof Collection) {
      return (Collection<?>) part;
    }
    List<Object> values = new ArrayList<>();
    for (Field field : REFERENCES.get(part.getClass())) {
      values.add(field.get(part));
    }
    return values;
  }
}
