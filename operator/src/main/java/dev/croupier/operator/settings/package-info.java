/** What the chart tells the operator. */
@NullMarked
package dev.croupier.operator.settings;

import org.jspecify.annotations.NullMarked;
