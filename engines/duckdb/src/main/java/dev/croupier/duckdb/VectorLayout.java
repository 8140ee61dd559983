package dev.croupier.duckdb;

import java.util.List;

/** How a {@link Vector} holds its values. Many types have the same layout. */
public sealed interface VectorLayout {
    /** The bytes of one row, less its long strings and the elements of its lists. */
    default int width() {
        return 2 * Long.BYTES;
    }

    /** Each value is an integer of 1, 2, 4, 8 or 16 bytes, or has the bits of one. */
    record Fixed(int width) implements VectorLayout {}

    /**
     * Each value is two longs. The low half of the first is its length. Up to {@link #INLINE_BYTES} fill the rest, padded
     * with zeros. Of a longer one there are the first four bytes, and then its address.
     */
    record Strings() implements VectorLayout {
        public static final int INLINE_BYTES = 12;
    }

    /** Each value is two longs: where it starts in the vector of elements, and its length. A map is a list too. */
    record Lists(VectorLayout element) implements VectorLayout {}

    /** Each value has the same number of rows in the vector of elements. */
    record Arrays(VectorLayout element, int length) implements VectorLayout {
        @Override
        public int width() {
            return element.width() * length;
        }
    }

    /** Each field has a vector. A union and a variant are structs too. */
    record Structs(List<VectorLayout> fields) implements VectorLayout {
        @Override
        public int width() {
            return fields.stream().mapToInt(VectorLayout::width).sum();
        }
    }
}
