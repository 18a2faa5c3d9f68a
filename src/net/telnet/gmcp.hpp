#pragma once

#include <string>
#include <string_view>

#include "server/sessions/connection.hpp"

// GMCP messages: a package name, a space, and JSON.
namespace worldtree::net {

/// The reply to a client's `Core.Ping`, which has no body.
inline constexpr std::string_view gmcp_ping = "Core.Ping";

/// Whether a client's `message` is `Core.Ping`, case-insensitively and with any body.
bool is_gmcp_ping(std::string_view message);

/// `Room.Info` in the form that mappers expect: directions are abbreviated, and exits with an
/// unknown destination are omitted.
std::string format_gmcp_message(const RoomInfo& room);

/// `Char.Vitals`.
std::string format_gmcp_message(const Vitals& vitals);

}  // namespace worldtree::net
