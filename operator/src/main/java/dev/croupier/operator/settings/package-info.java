/** What the chart tells the operator. */
@org.jspecify.annotations.NullMarked
package dev.croupier.operator.settings;
