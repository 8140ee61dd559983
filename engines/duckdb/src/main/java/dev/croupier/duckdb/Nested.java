package dev.croupier.duckdb;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** SQL that rebuilds a struct, a list or a map from changed parts. With none changed, it is the value itself. */
public final class Nested {
    private Nested() {}

    public static String member(String struct, String name) {
        return "struct_extract(" + struct + ", " + Sql.literal(name) + ")";
    }

    /** Takes the names of the fields that the struct has, and the SQL of each that it is to have. */
    public static String struct(String struct, List<String> names, Map<String, String> members) {
        if (List.copyOf(members.keySet()).equals(names)
                && names.stream().allMatch(name -> member(struct, name).equals(members.get(name)))) {
            return struct;
        }
        return "CASE WHEN " + struct + " IS NOT NULL THEN struct_pack("
                + Sql.list(members.entrySet(), member -> Sql.identifier(member.getKey()) + " := " + member.getValue())
                + ") END";
    }

    /** Takes the SQL of a new element, in which the old one is {@code item}. */
    public static String list(String list, String item, String element) {
        return element.equals(item) ? list : "list_transform(" + list + ", lambda " + item + ": " + element + ")";
    }

    /** {@code parts} gives the SQL of the new key (0) and value (1) from that of the old, which uses the name {@code item}. */
    public static String map(String map, String item, BiFunction<Integer, String, String> parts) {
        Map<String, String> entry = new LinkedHashMap<>();
        entry.put("key", parts.apply(0, member(item, "key")));
        entry.put("value", parts.apply(1, member(item, "value")));
        String rebuilt = struct(item, List.copyOf(entry.keySet()), entry);
        return rebuilt.equals(item) ? map : "map_from_entries(" + list("map_entries(" + map + ")", item, rebuilt) + ")";
    }
}
