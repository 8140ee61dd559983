package dev.croupier.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;

/** Text of another encoding as UTF-8. What was not valid there is not valid here, so its line is found and refused. */
final class Utf8Stream extends BlockStream {
    private static final String HALF_A_PAIR = String.valueOf(Character.MIN_LOW_SURROGATE);
    private static final byte NEVER_IN_UTF_8 = (byte) 0xFF;

    private final Reader reader;
    private final CharsetEncoder encoder = UTF_8.newEncoder();
    private final CharBuffer characters = CharBuffer.allocate(8192);
    private final ByteBuffer bytes = ByteBuffer.allocate(3 * 8192).limit(0);

    Utf8Stream(InputStream source, Charset charset) {
        reader = new InputStreamReader(
                source,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(HALF_A_PAIR));
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        while (!bytes.hasRemaining()) {
            if (reader.read(characters) < 0) {
                return -1;
            }
            characters.flip();
            bytes.clear();
            while (encoder.encode(characters, bytes, false).isError()) {
                characters.get();
                bytes.put(NEVER_IN_UTF_8);
            }
            characters.compact();
            bytes.flip();
        }
        int count = Math.min(length, bytes.remaining());
        bytes.get(target, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
