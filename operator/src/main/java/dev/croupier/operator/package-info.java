/** The reconciler, which gives each ShuffleJob to the coordinator and the pods that it wants to Kubernetes. */
@org.jspecify.annotations.NullMarked
package dev.croupier.operator;
