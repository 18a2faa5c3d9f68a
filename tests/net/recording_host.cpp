#include "net/recording_host.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <csignal>

namespace worldtree::test {

using namespace std::chrono_literals;

RecordingHost::RecordingHost() : io_(std::make_unique<boost::asio::io_context>()) {
    std::signal(SIGPIPE, SIG_IGN);  // For the clients' writes.
}

RecordingHost::~RecordingHost() { connections.clear(); }

void RecordingHost::create_certificate() {
    const std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
    const std::unique_ptr<X509, void (*)(X509*)> certificate(X509_new(), X509_free);
    X509_gmtime_adj(X509_getm_notBefore(certificate.get()), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate.get()), 3600);
    X509_set_pubkey(certificate.get(), key.get());
    REQUIRE(X509_sign(certificate.get(), key.get(), EVP_sha256()) > 0);

    settings.certificate = {directory_ / "chain.pem", directory_ / "key.pem"};
    using BioPointer = std::unique_ptr<BIO, int (*)(BIO*)>;
    const BioPointer chain(BIO_new_file(settings.certificate->chain.c_str(), "w"), BIO_free);
    const BioPointer key_file(BIO_new_file(settings.certificate->key.c_str(), "w"), BIO_free);
    PEM_write_bio_X509(chain.get(), certificate.get());
    PEM_write_bio_PrivateKey(key_file.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
}

std::uint16_t RecordingHost::listen_telnet(net::TransportSecurity security, std::uint16_t port) {
    return acceptors_.emplace_back(net::listen_telnet(*io_, *this, settings, port, security))
        ->get_port();
}

std::uint16_t RecordingHost::listen_web() {
    return acceptors_.emplace_back(net::listen_web(*io_, *this, settings, 0))->get_port();
}

void RecordingHost::run_until(const std::function<bool()>& predicate) {
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (!predicate()) {
        if (std::chrono::steady_clock::now() > deadline) {
            FAIL("run_until timed out after " << events.size() << " events");
        }
        io_->run_one_for(1ms);
    }
}

void RecordingHost::run_until_events(std::size_t count) {
    run_until([&] { return events.size() >= count; });
}

net::Connection& RecordingHost::wait_for_connection(std::size_t count) {
    run_until([&] { return connections.size() >= count; });
    return *connections[count - 1];
}

std::size_t RecordingHost::get_admitted_count() const {
    return static_cast<std::size_t>(admission_token_.use_count() - 1);
}

net::AdmissionToken RecordingHost::admit_connection(std::string_view peer) {
    return get_admitted_count() < settings.limits.connections && peer != blocked_address
               ? admission_token_
               : nullptr;
}

void RecordingHost::on_opened(std::shared_ptr<net::Connection> connection) {
    connections.push_back(std::move(connection));
}

void RecordingHost::on_line_received(net::Connection& /*connection*/, std::string_view line) {
    events.emplace_back(line);
}

void RecordingHost::on_line_too_long(net::Connection& /*connection*/) {
    events.emplace_back("(too long)");
}

void RecordingHost::on_input_ended(net::Connection& /*connection*/) {
    events.emplace_back("(ended)");
}

void RecordingHost::on_closed(net::Connection& connection) {
    events.emplace_back("(closed)");
    std::erase_if(connections,
                  [&](const auto& candidate) { return candidate.get() == &connection; });
}

void RecordingHost::write_log(std::string_view line) { log_lines.emplace_back(line); }

LoopbackClient::LoopbackClient(RecordingHost& host, std::uint16_t port,
                               net::TransportSecurity security)
    : host_(host), socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0);
    fcntl(socket_, F_SETFL, O_NONBLOCK);
    if (security == net::TransportSecurity::tls) {
        SSL_CTX* const context = SSL_CTX_new(TLS_client_method());
        tls_ = SSL_new(context);
        SSL_CTX_free(context);
        SSL_set_fd(tls_, socket_);
        host.run_until([&] { return SSL_connect(tls_) == 1; });
    }
}

LoopbackClient::~LoopbackClient() {
    SSL_free(tls_);
    close(socket_);
}

void LoopbackClient::send(std::string_view bytes) {
    host_.run_until([&] {
        const ssize_t sent_bytes =
            tls_ != nullptr ? SSL_write(tls_, bytes.data(), static_cast<int>(bytes.size()))
                            : write(socket_, bytes.data(), bytes.size());
        bytes.remove_prefix(sent_bytes > 0 ? static_cast<std::size_t>(sent_bytes) : 0);
        return bytes.empty();
    });
}

void LoopbackClient::shutdown_write() {
    if (tls_ != nullptr) {
        SSL_shutdown(tls_);
    } else {
        shutdown(socket_, SHUT_WR);
    }
}

void LoopbackClient::read_available() {
    std::array<char, 65536> bytes{};
    const int size = tls_ != nullptr
                         ? SSL_read(tls_, bytes.data(), bytes.size())
                         : static_cast<int>(::read(socket_, bytes.data(), bytes.size()));
    if (size > 0) {
        input_buffer_.append(bytes.data(), static_cast<std::size_t>(size));
    } else {
        is_at_eof_ = tls_ != nullptr ? SSL_get_error(tls_, size) != SSL_ERROR_WANT_READ
                                     : size == 0 || errno != EAGAIN;
    }
}

std::string LoopbackClient::read_until(std::string_view delimiter) {
    host_.run_until([&] {
        read_available();
        return contains_text(input_buffer_, delimiter);
    });
    return read(input_buffer_.find(delimiter) + delimiter.size());
}

std::string LoopbackClient::read(std::size_t size) {
    host_.run_until([&] {
        read_available();
        return input_buffer_.size() >= size;
    });
    std::string bytes = input_buffer_.substr(0, size);
    input_buffer_.erase(0, size);
    return bytes;
}

std::string LoopbackClient::read_to_end() {
    host_.run_until([&] {
        read_available();
        return is_at_eof_;
    });
    return std::exchange(input_buffer_, {});
}

}  // namespace worldtree::test
