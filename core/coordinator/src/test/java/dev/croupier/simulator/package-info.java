/**
 * A deterministic simulation of one job. The coordinator and the scheduler are the real ones; pods, volumes, nodes and
 * the network are models that follow {@code scheduling.proto}. A seed picks the program, the faults and every delay.
 */
package dev.croupier.simulator;
