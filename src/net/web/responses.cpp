#include "net/web/responses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "page_files.hpp"

namespace worldtree::net {
namespace {

/// The page may use only its own files and WebSocket. Trusted Types also prevent any script, even
/// one with a bug, from converting a string to markup.
constexpr std::string_view security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

std::string_view get_content_type(std::string_view name) {
    return name.ends_with(".html")  ? "text/html"
           : name.ends_with(".css") ? "text/css"
           : name.ends_with(".svg") ? "image/svg+xml"
                                    : "text/javascript";
}

std::string format_headers(std::string_view status, std::string_view type, std::size_t size) {
    return fmt::format(
        "HTTP/1.1 {}\r\n"
        "Content-Type: {}; charset=utf-8\r\n"
        "Content-Length: {}\r\n"
        "Content-Security-Policy: {}\r\n"
        "X-Content-Type-Options: nosniff\r\n"
        "Cache-Control: no-cache\r\n"
        "Allow: GET, HEAD\r\n"
        "Connection: close\r\n\r\n",
        status, type, size, security_policy);
}

}  // namespace

std::string make_file_response(std::string_view method, std::string_view path) {
    if (method != "GET" && method != "HEAD") {
        return make_error_response("405 Method Not Allowed", "The method must be GET or HEAD.");
    }
    const auto* const file = std::ranges::find_if(page_files, [&](const auto& entry) {
        return path.starts_with('/') &&
               entry.first == (path == "/" ? "index.html" : path.substr(1));
    });
    std::string response =
        file == page_files.end()
            ? make_error_response("404 Not Found", "Page not found. The game is at /.")
            : format_headers("200 OK", get_content_type(file->first), file->second.size())
                  .append(file->second);
    if (method == "HEAD") {
        constexpr std::string_view header_terminator = "\r\n\r\n";
        response.resize(response.find(header_terminator) + header_terminator.size());
    }
    return response;
}

std::string make_error_response(std::string_view status, std::string_view explanation) {
    return format_headers(status, "text/plain", explanation.size() + 1).append(explanation) + '\n';
}

}  // namespace worldtree::net
