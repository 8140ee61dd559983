package dev.croupier.files.parquet;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * A column or a part of one, by what it means and not by how its writer laid it out.
 *
 * @param element its name and annotations, and whether it may be NULL. It is never repeated.
 * @param children the fields of a struct or a variant, the element of a list, or the key and the value of a map
 * @param firstLeaf the index, among the chunks of a row group, of its first
 */
public record SchemaField(Kind kind, SchemaElement element, List<SchemaField> children, int firstLeaf) {
    /** What a field holds. */
    public enum Kind {
        LEAF,
        STRUCT,
        LIST,
        MAP,
        VARIANT
    }

    /** The id that a table format gave it. */
    public OptionalInt id() {
        return element.isSetField_id() ? OptionalInt.of(element.getField_id()) : OptionalInt.empty();
    }

    /** Whether it has bytes that nothing says the meaning of, as text from some older writers has. */
    public boolean isBareBytes() {
        return element.getType() == Type.BYTE_ARRAY && !element.isSetConverted_type() && !element.isSetLogicalType();
    }

    public String name() {
        return element.getName();
    }

    /** Its annotation, in which nothing is set if it has none. */
    LogicalType logicalType() {
        return element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
    }

    /** This field and all below it. */
    Stream<SchemaField> all() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(SchemaField::all));
    }

    Stream<SchemaField> leaves() {
        return all().filter(field -> field.kind == Kind.LEAF);
    }

    /** The schema of this field in the layout that the format prescribes today. Its levels are those of any other. */
    List<SchemaElement> standardLayout() {
        SchemaElement head = element.deepCopy();
        List<SchemaElement> elements = new ArrayList<>(List.of(head));
        if (kind == Kind.LIST || kind == Kind.MAP) {
            head.unsetLogicalType();
            head.setNum_children(1).setConverted_type(kind == Kind.LIST ? ConvertedType.LIST : ConvertedType.MAP);
            elements.add(new SchemaElement(kind == Kind.LIST ? "list" : "key_value")
                    .setRepetition_type(FieldRepetitionType.REPEATED)
                    .setNum_children(children.size()));
        }
        children.forEach(child -> elements.addAll(child.standardLayout()));
        return elements;
    }
}
