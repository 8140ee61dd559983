/** What the API shares with the engine. No part of the API: it may change in any release. */
@NullMarked
package dev.croupier.api.internal;

import org.jspecify.annotations.NullMarked;
