/** What is known of any pod, and when a lost one is replaced. */
@NullMarked
package dev.croupier.coordinator.pods;

import org.jspecify.annotations.NullMarked;
