package dev.croupier.files.read;

import dev.croupier.files.parquet.Footer;
import dev.croupier.storage.StoredFile;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The footer that a slot read last. Its next task often has the next rows of that file, whose footer grows with it. */
final class LastFooter implements AutoCloseable {
    private @Nullable StoredFile file;
    private SoftReference<Footer> footer = new SoftReference<>(null);

    Footer of(StoredFile wanted, Path local) {
        Footer known = wanted.equals(file) ? footer.get() : null;
        if (known == null) {
            known = Footer.read(local, wanted.location().toString());
            file = wanted;
            footer = new SoftReference<>(known);
        }
        return known;
    }

    @Override
    public void close() {
        footer.clear();
    }
}
