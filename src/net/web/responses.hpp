#pragma once

#include <string>
#include <string_view>

// Complete HTTP responses. Each closes its connection.
namespace worldtree::net {

/// The response to a request for one of the browser client's files.
std::string make_file_response(std::string_view method, std::string_view path);

/// `status` is a code and a reason phrase, such as `403 Forbidden`.
std::string make_error_response(std::string_view status, std::string_view explanation);

}  // namespace worldtree::net
