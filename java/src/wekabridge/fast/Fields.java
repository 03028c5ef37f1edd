package wekabridge.fast;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reaches the protected fields of Weka's own classes, whose objects must not be of a subclass. */
public final class Fields {
  /** A class's own fields come first, and may have the same names as those that it inherits. */
  private static final ClassValue<List<Field>> ALL =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> owner = type; owner != Object.class; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers())) {
                field.setAccessible(true);
                fields.add(field);
              }
            }
          }
          return fields;
        }
      };

  private static final ClassValue<Map<String, Field>> BY_NAME =
      new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new HashMap<>();
          ALL.get(type).forEach(field -> fields.put(field.getName(), field));
          return fields;
        }
      };

  private Fields() {}

  public static void set(Object target, String name, Object value)
      throws ReflectiveOperationException {
    BY_NAME.get(target.getClass()).get(name).set(target, value);
  }

  public static Object get(Object target, String name) throws ReflectiveOperationException {
    return BY_NAME.get(target.getClass()).get(name).get(target);
  }

  /** Copies the state that an accelerator and its stock class have in common, and returns it. */
  public static <T> T copy(Class<T> stock, T from, T to) {
    try {
      for (Field field : ALL.get(stock)) {
        field.set(to, field.get(from));
      }
    } catch (IllegalAccessException error) {
      throw new IllegalStateException(error);
    }
    return to;
  }
}
