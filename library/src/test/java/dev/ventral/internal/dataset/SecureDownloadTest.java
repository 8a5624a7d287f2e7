package dev.ventral.internal.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.ventral.internal.io.Programs;
import dev.ventral.job.Job;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureDownloadTest {
  private static final String PASSWORD = "for-this-test";

  @TempDir Path folder;
  private final List<String> requests = new CopyOnWriteArrayList<>();

  @Test
  void redirectsMayEnterHttpsButNeverLeaveIt() throws Exception {
    InetSocketAddress loopback =
        new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
    SSLContext tls = selfSigned();
    HttpServer plain = HttpServer.create(loopback, 0);
    HttpsServer secure = HttpsServer.create(loopback, 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    String http = "http://127.0.0.1:" + plain.getAddress().getPort();
    redirect(plain, "/set.tar", "https://127.0.0.1:" + secure.getAddress().getPort() + "/secure");
    redirect(secure, "/secure", "/still-secure");
    redirect(secure, "/still-secure", http + "/insecure");
    redirect(plain, "/insecure", "/nowhere");
    List<Archive> archives = List.of(new Archive(URI.create(http + "/set.tar"), "", "set"));

    SSLSocketFactory usual = HttpsURLConnection.getDefaultSSLSocketFactory();
    HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
    plain.start();
    secure.start();
    try {
      assertThatThrownBy(() -> Downloader.install(archives, folder.resolve("to"), Job.defaults()))
          .hasMessageContaining("redirects from HTTPS to " + http + "/insecure");
    } finally {
      HttpsURLConnection.setDefaultSSLSocketFactory(usual);
      plain.stop(0);
      secure.stop(0);
    }
    assertThat(requests).containsExactly("/set.tar", "/secure", "/still-secure");
  }

  private void redirect(HttpServer server, String path, String location) {
    server.createContext(
        path,
        exchange -> {
          requests.add(path);
          exchange.getResponseHeaders().add("Location", location);
          exchange.sendResponseHeaders(302, -1);
          exchange.close();
        });
  }

  /** Returns a context that presents a new certificate for the loopback address, and trusts it. */
  private SSLContext selfSigned() throws Exception {
    Path file = folder.resolve("keys.p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=test"));
    keytool.addAll(List.of("-ext", "SAN=ip:127.0.0.1", "-storepass", PASSWORD));
    keytool.addAll(List.of("-keystore", file.toString()));
    Programs.run(new ProcessBuilder(keytool));

    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
