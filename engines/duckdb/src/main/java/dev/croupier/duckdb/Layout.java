package dev.croupier.duckdb;

import java.util.List;

/** How a {@link Vector} holds its values. Many types have the same layout. */
public sealed interface Layout {
    /** Each value is an integer of 1, 2, 4, 8 or 16 bytes, or has the bits of one. */
    record Fixed(int width) implements Layout {}

    /**
     * Each value is two longs. The low half of the first is its length. Up to {@link #INLINE_BYTES} fill the rest, padded
     * with zeros. Of a longer one there are the first four bytes, and then its address.
     */
    record Strings() implements Layout {
        public static final int INLINE_BYTES = 12;
    }

    /** Each value is two longs: where it starts in the vector of elements, and its length. A map is a list too. */
    record Lists(Layout element) implements Layout {}

    /** Each value has the same number of rows in the vector of elements. */
    record Arrays(Layout element, int length) implements Layout {}

    /** Each field has a vector. A union and a variant are structs too. */
    record Structs(List<Layout> fields) implements Layout {}
}
