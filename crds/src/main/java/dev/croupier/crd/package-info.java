/** The ShuffleJob resource. Its CRD is generated from these types, so each description here is user documentation. */
@NullMarked
package dev.croupier.crd;

import org.jspecify.annotations.NullMarked;
