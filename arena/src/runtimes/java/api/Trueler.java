/** The other spelling of {@link Trueller}. A strategy may implement either. */
public interface Trueler extends Trueller {
}
