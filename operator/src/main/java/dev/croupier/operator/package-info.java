/** The reconciler, which gives each ShuffleJob to the coordinator and the pods that it wants to Kubernetes. */
@NullMarked
package dev.croupier.operator;

import org.jspecify.annotations.NullMarked;
