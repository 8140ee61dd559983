package dev.croupier.sql;

import dev.croupier.planner.exchange.Choice;
import dev.croupier.planner.exchange.Policy;
import java.util.Map;

/** Makes or leaves the given choices wherever that is correct, and may cut small tables into many tasks. */
public record ForcedPolicy(long smallestPartitionBytes, Map<Choice, Boolean> forced) implements Policy {
    @Override
    public boolean makes(Choice choice, boolean pays) {
        return forced.getOrDefault(choice, pays);
    }
}
