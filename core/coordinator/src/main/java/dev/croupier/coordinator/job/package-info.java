/** One job's life. It asks the other packages what should happen, tells the scheduler, and hands its decisions back. None of them calls it. */
@org.jspecify.annotations.NullMarked
package dev.croupier.coordinator.job;
