package dev.croupier.rdd.records;

/** Marks what means nothing outside the driver, and is refused as part of a record. */
public interface DriverOnly {}
