/** The ShuffleJob resource. Its CRD is generated from these types, so each description here is user documentation. */
@org.jspecify.annotations.NullMarked
package dev.croupier.crd;
