package dev.croupier.sql;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** Iceberg's own REST catalog on loopback, with the namespace {@code sales}. Its clients write all but the metadata's JSON. */
final class RestServer implements AutoCloseable {
    /** What is to become of the next commit to a table that exists. */
    enum Fault {
        NONE,
        REQUEST_LOST,
        ANSWER_LOST
    }

    final InMemoryCatalog catalog = new InMemoryCatalog();
    final AtomicReference<Fault> fault = new AtomicReference<>(Fault.NONE);
    volatile String authorization;
    private final Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

    RestServer(String warehouse) throws Exception {
        catalog.initialize("test", Map.of("warehouse", warehouse));
        catalog.createNamespace(Namespace.of("sales"));
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new Faulty()), "/*");
        server.setHandler(context);
        server.start();
    }

    String uri() {
        return "http://127.0.0.1:" + server.getURI().getPort();
    }

    /** As {@code spec.catalogs} has it. */
    String asLake() {
        return "[{name: lake, type: rest, uri: '" + uri() + "'}]";
    }

    @Override
    public void close() throws Exception {
        server.stop();
    }

    private final class Faulty extends RESTCatalogServlet {
        Faulty() {
            super(new RESTCatalogAdapter(catalog));
        }

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            authorization = request.getHeader("Authorization");
            super.doGet(request, response);
        }

        @Override
        protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
            Fault now = request.getRequestURI().matches(".*/tables/[^/]+") ? fault.getAndSet(Fault.NONE) : Fault.NONE;
            if (now != Fault.REQUEST_LOST) {
                super.doPost(request, response);
            }
            if (now != Fault.NONE) {
                response.reset();
                response.setStatus(HttpServletResponse.SC_GATEWAY_TIMEOUT);
            }
        }
    }
}
