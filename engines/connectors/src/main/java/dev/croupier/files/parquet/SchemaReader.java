package dev.croupier.files.parquet;

import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;

import dev.croupier.duckdb.Nesting;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.parquet.SchemaField.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;

/**
 * Reads the schema of a footer by the format's rules, those for older layouts of lists and maps included, and notes
 * whether DuckDB would take it otherwise.
 */
final class SchemaReader {
    /** An element as it is written, with the index of its first leaf. */
    private record Node(SchemaElement element, List<Node> children, int firstLeaf) {
        boolean isRepeated() {
            return element.getRepetition_type() == REPEATED;
        }
    }

    private final String path;
    private final Iterator<SchemaElement> elements;
    private final SchemaField root;
    private int leaves;
    private boolean misleads;

    SchemaReader(List<SchemaElement> schema, String path) {
        this.path = path;
        elements = schema.iterator();
        Node top = node(0, "");
        root = new SchemaField(Kind.STRUCT, top.element(), fields(top), 0);
    }

    /** The struct whose fields are the columns. */
    SchemaField root() {
        return root;
    }

    int leaves() {
        return leaves;
    }

    /** Whether DuckDB must be given the schema in its {@link SchemaField#standardLayout}. */
    boolean misleads() {
        return misleads;
    }

    private Node node(int depth, String column) {
        if (!elements.hasNext()) {
            throw Unreadable.damaged(path, "its schema ends early");
        }
        if (depth >= Nesting.LIMIT) {
            throw JobFailure.badData(path + ": column '" + column + "' is nested " + Nesting.LIMIT
                    + " levels deep or more. Write it flatter, or as JSON");
        }
        SchemaElement element = elements.next();
        if (element.isSetLogicalType() && !element.getLogicalType().isSet()) {
            // The format says to read a type that is not known as what it is stored in.
            element.unsetLogicalType();
        }
        Node node = new Node(element, new ArrayList<>(), leaves);
        if (element.isSetType() && element.getNum_children() <= 0) {
            leaves++;
        }
        for (int child = 0; child < element.getNum_children(); child++) {
            node.children().add(node(depth + 1, depth == 1 ? element.getName() : column));
        }
        return node;
    }

    private List<SchemaField> fields(Node group) {
        return group.children().stream().map(this::field).toList();
    }

    /** A repeated field that no list or map accounts for is a list that is never NULL. */
    private SchemaField field(Node node) {
        if (!node.isRepeated()) {
            return value(node, node.element());
        }
        SchemaElement list = new SchemaElement(node.element().getName()).setRepetition_type(REQUIRED);
        return new SchemaField(Kind.LIST, list, List.of(repetition(node)), node.firstLeaf());
    }

    /** One repetition of a repeated field. DuckDB would take a struct of one field for that field. */
    private SchemaField repetition(Node node) {
        SchemaField one = value(node, node.element().deepCopy().setRepetition_type(REQUIRED));
        misleads |= one.kind() == Kind.STRUCT && one.children().size() == 1;
        return one;
    }

    private SchemaField value(Node node, SchemaElement element) {
        if (node.children().isEmpty() && element.isSetType()) {
            return new SchemaField(Kind.LEAF, annotated(element), List.of(), node.firstLeaf());
        }
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        ConvertedType converted = element.getConverted_type();
        if (node.children().size() == 1 && node.children().get(0).isRepeated()) {
            Node repeated = node.children().get(0);
            if (logical.isSetLIST() || converted == ConvertedType.LIST) {
                misleads |= converted != ConvertedType.LIST;
                return new SchemaField(Kind.LIST, element, List.of(listElement(element, repeated)), node.firstLeaf());
            }
            if (logical.isSetMAP() || converted == ConvertedType.MAP || converted == ConvertedType.MAP_KEY_VALUE) {
                // A map that has no values is the list of its keys.
                Kind kind = repeated.children().size() == 1 ? Kind.LIST : Kind.MAP;
                misleads |= converted != ConvertedType.MAP || kind == Kind.LIST;
                return new SchemaField(kind, element, fields(repeated), node.firstLeaf());
            }
        }
        return new SchemaField(
                logical.isSetVARIANT() ? Kind.VARIANT : Kind.STRUCT, element, fields(node), node.firstLeaf());
    }

    private SchemaField listElement(SchemaElement list, Node repeated) {
        String name = repeated.element().getName();
        boolean isTheElement = repeated.children().size() != 1
                || repeated.children().get(0).isRepeated()
                || name.equals("array")
                || name.equals(list.getName() + "_tuple");
        return isTheElement ? repetition(repeated) : field(repeated.children().get(0));
    }

    /** A leaf with annotations by which DuckDB reads all of each value. */
    private SchemaElement annotated(SchemaElement leaf) {
        SchemaElement result = leaf.deepCopy();
        LogicalType logical = result.isSetLogicalType() ? result.getLogicalType() : new LogicalType();
        if (logical.isSetBSON() || leaf.getConverted_type() == ConvertedType.BSON) {
            result.unsetLogicalType();
            result.unsetConverted_type();
        } else if (logical.isSetTIME() && logical.getTIME().getUnit().isSetNANOS()) {
            // TIMETZ has only microseconds.
            logical.getTIME().setIsAdjustedToUTC(false);
        } else if (!leaf.isSetConverted_type()) {
            olderAnnotation(logical).ifPresent(result::setConverted_type);
            if (logical.isSetDECIMAL()) {
                result.setPrecision(logical.getDECIMAL().getPrecision())
                        .setScale(logical.getDECIMAL().getScale());
            }
        }
        misleads |= !result.equals(leaf);
        return result;
    }

    /** DuckDB knows these types only by their older annotation, which a writer may leave out. */
    private static Optional<ConvertedType> olderAnnotation(LogicalType logical) {
        if (!logical.isSet()) {
            return Optional.empty();
        }
        return switch (logical.getSetField()) {
            case STRING, ENUM -> Optional.of(ConvertedType.UTF8);
            case JSON -> Optional.of(ConvertedType.JSON);
            case DATE -> Optional.of(ConvertedType.DATE);
            case DECIMAL -> Optional.of(ConvertedType.DECIMAL);
            case INTEGER -> integer(logical.getINTEGER());
            default -> Optional.empty();
        };
    }

    private static Optional<ConvertedType> integer(IntType type) {
        String name = (type.isIsSigned() ? "INT_" : "UINT_") + type.getBitWidth();
        return Arrays.stream(ConvertedType.values())
                .filter(converted -> converted.name().equals(name))
                .findFirst();
    }
}
