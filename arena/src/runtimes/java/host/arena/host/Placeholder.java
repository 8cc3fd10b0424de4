package arena.host;

/** Stands for the entry's class in {@link Maker}. */
final class Placeholder {
}
