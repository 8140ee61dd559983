/** What is known of any pod, and when a lost one is replaced. */
@org.jspecify.annotations.NullMarked
package dev.croupier.coordinator.pods;
