package wekabridge.fast;

/** A subclass of one of Weka's classes that reaches the same state sooner. */
interface Accelerator {
  /** An object of Weka's own class, with this one's state. */
  Object stock();
}
