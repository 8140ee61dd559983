package org.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * The part of DuckDB's C API that moves whole vectors. The driver binds it for its own package only, and what it offers
 * in public moves one value at a time, and none of a nested type. So this class is in that package, and is the only one
 * to change with the driver's internals. Every {@link ByteBuffer} but data and validity is an opaque handle.
 */
@NullMarked
public final class CApi {
    /** The callbacks of a table function with one parameter, which is a number. None may throw. */
    public interface TableFunction {
        /** Declares the columns and the cardinality. */
        void bind(long parameter, ByteBuffer info);

        /** Returns the state of a new scan. */
        Object start(long parameter);

        /** Fills the chunk and sets its size, which is 0 at the end. Returns false to fail the statement. */
        boolean next(Object scan, ByteBuffer chunk);
    }

    private CApi() {}

    public static ByteBuffer prepare(DuckDBConnection connection, String query) throws SQLException {
        connection.checkOpen();
        return DuckDBNative.duckdb_jdbc_prepare(connection.connRef, query.getBytes(UTF_8));
    }

    public static void destroyStatement(ByteBuffer statement) {
        DuckDBNative.duckdb_jdbc_release(statement);
    }

    /** Returns a result that is computed as it is fetched. */
    public static ByteBuffer execute(ByteBuffer statement) throws SQLException {
        return DuckDBNative.duckdb_jdbc_execute_capi(statement, new Object[0]);
    }

    /** Null at the end. DuckDB ends a result that has failed in the same way, which this tells apart. */
    public static @Nullable ByteBuffer fetchChunk(ByteBuffer result) throws SQLException {
        ByteBuffer chunk = DuckDBBindings.duckdb_fetch_chunk(result);
        byte[] error = chunk == null ? DuckDBBindings.duckdb_result_error(result) : null;
        if (error != null) {
            throw new SQLException(new String(error, UTF_8));
        }
        return chunk;
    }

    public static void destroyResult(ByteBuffer result) {
        DuckDBBindings.duckdb_destroy_result(result);
    }

    /** Makes whatever the connection is running fail. Any thread may call it. */
    public static void interrupt(DuckDBConnection connection) throws SQLException {
        connection.connRefLock.lock();
        try {
            connection.interrupt();
        } finally {
            connection.connRefLock.unlock();
        }
    }

    public static int chunkSize(ByteBuffer chunk) {
        return (int) DuckDBBindings.duckdb_data_chunk_get_size(chunk);
    }

    public static void setChunkSize(ByteBuffer chunk, int rows) {
        DuckDBBindings.duckdb_data_chunk_set_size(chunk, rows);
    }

    public static int columnCount(ByteBuffer chunk) {
        return (int) DuckDBBindings.duckdb_data_chunk_get_column_count(chunk);
    }

    public static ByteBuffer vector(ByteBuffer chunk, int column) {
        return DuckDBBindings.duckdb_data_chunk_get_vector(chunk, column);
    }

    public static void destroyChunk(ByteBuffer chunk) {
        DuckDBBindings.duckdb_destroy_data_chunk(chunk);
    }

    public static @Nullable ByteBuffer data(ByteBuffer vector, long bytes) {
        return DuckDBBindings.duckdb_vector_get_data(vector, bytes);
    }

    public static @Nullable ByteBuffer validity(ByteBuffer vector, int rows) {
        return DuckDBBindings.duckdb_vector_get_validity(vector, rows);
    }

    public static void ensureValidityWritable(ByteBuffer vector) {
        DuckDBBindings.duckdb_vector_ensure_validity_writable(vector);
    }

    /** Copies what the string at the start of a direct buffer points to. */
    public static byte[] string(ByteBuffer data) {
        return DuckDBBindings.duckdb_vector_get_string(data, 0);
    }

    public static void assignString(ByteBuffer vector, int row, byte[] bytes) {
        DuckDBBindings.duckdb_vector_assign_string_element_len(vector, row, bytes);
    }

    public static ByteBuffer structChild(ByteBuffer vector, int field) {
        return DuckDBBindings.duckdb_struct_vector_get_child(vector, field);
    }

    public static ByteBuffer arrayChild(ByteBuffer vector) {
        return DuckDBBindings.duckdb_array_vector_get_child(vector);
    }

    public static ByteBuffer listChild(ByteBuffer vector) {
        return DuckDBBindings.duckdb_list_vector_get_child(vector);
    }

    public static long listSize(ByteBuffer vector) {
        return DuckDBBindings.duckdb_list_vector_get_size(vector);
    }

    public static void resizeList(ByteBuffer vector, long size) {
        DuckDBBindings.duckdb_list_vector_reserve(vector, size);
        DuckDBBindings.duckdb_list_vector_set_size(vector, size);
    }

    /** A copy, for the caller to destroy. */
    public static ByteBuffer columnType(ByteBuffer vector) {
        return DuckDBBindings.duckdb_vector_get_column_type(vector);
    }

    public static void destroyType(ByteBuffer type) {
        DuckDBBindings.duckdb_destroy_logical_type(type);
    }

    /** A {@code duckdb_type}. For a decimal or an enum it is that of the integer that holds it. */
    public static int storedTypeId(ByteBuffer type) {
        int id = DuckDBBindings.duckdb_get_type_id(type);
        if (id == DuckDBBindings.CAPIType.DUCKDB_TYPE_DECIMAL.typeId) {
            return DuckDBBindings.duckdb_decimal_internal_type(type);
        }
        return id == DuckDBBindings.CAPIType.DUCKDB_TYPE_ENUM.typeId
                ? DuckDBBindings.duckdb_enum_internal_type(type)
                : id;
    }

    public static int structChildCount(ByteBuffer type) {
        return (int) DuckDBBindings.duckdb_struct_type_child_count(type);
    }

    public static int arraySize(ByteBuffer type) {
        return (int) DuckDBBindings.duckdb_array_type_array_size(type);
    }

    public static void addResultColumn(ByteBuffer info, String name, ByteBuffer type) {
        DuckDBBindings.duckdb_bind_add_result_column(info, name.getBytes(UTF_8), type);
    }

    public static void estimateCardinality(ByteBuffer info, long rows) {
        DuckDBBindings.duckdb_bind_set_cardinality(info, rows, false);
    }

    public static void register(DuckDBConnection connection, String name, TableFunction function) throws SQLException {
        ByteBuffer handle = DuckDBBindings.duckdb_create_table_function();
        try (DuckDBLogicalType number = DuckDBLogicalType.of(DuckDBColumnType.BIGINT)) {
            DuckDBBindings.duckdb_table_function_set_name(handle, name.getBytes(UTF_8));
            DuckDBBindings.duckdb_table_function_add_parameter(handle, number.logicalTypeRef());
            DuckDBBindings.duckdb_table_function_set_extra_info(handle, new Callbacks(function));
            DuckDBBindings.duckdb_table_function_set_bind(handle);
            DuckDBBindings.duckdb_table_function_set_init(handle);
            DuckDBBindings.duckdb_table_function_set_function(handle);
            if (DuckDBBindings.duckdb_register_table_function(connection.connRef, handle) != 0) {
                throw new SQLException("cannot register " + name);
            }
        } finally {
            DuckDBBindings.duckdb_destroy_table_function(handle);
        }
    }

    private static final class Callbacks extends DuckDBTableFunctionWrapper {
        private final TableFunction function;

        Callbacks(TableFunction function) {
            super(null);
            this.function = function;
        }

        @Override
        public void executeBind(ByteBuffer info) {
            ByteBuffer value = DuckDBBindings.duckdb_bind_get_parameter(info, 0);
            long parameter = DuckDBBindings.duckdb_get_int64(value);
            DuckDBBindings.duckdb_destroy_value(value);
            function.bind(parameter, info);
            DuckDBBindings.duckdb_bind_set_bind_data(info, parameter);
        }

        @Override
        public void executeGlobalInit(ByteBuffer info) {
            long parameter = (Long) DuckDBBindings.duckdb_init_get_bind_data(info);
            DuckDBBindings.duckdb_init_set_init_data(info, function.start(parameter));
        }

        @Override
        public void executeFunction(ByteBuffer info, ByteBuffer chunk) {
            if (!function.next(DuckDBBindings.duckdb_function_get_init_data(info), chunk)) {
                DuckDBBindings.duckdb_function_set_error(info, "the rows could not be read".getBytes(UTF_8));
            }
        }
    }
}
