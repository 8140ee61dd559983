package dev.croupier.api.internal;

/** The engine's way to make an object that no constructor has seen, as deserialization does. */
public interface Instantiator {
    Object blank(Class<?> type);
}
