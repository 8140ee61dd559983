/** What the API shares with the engine. No part of the API: it may change in any release. */
@org.jspecify.annotations.NullMarked
package dev.croupier.api.internal;
