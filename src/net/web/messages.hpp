#pragma once

#include <string>

#include "server/sessions/connection.hpp"

namespace worldtree::net {

/// Appends the line of JSON that the browser client reads. docs/clients.md describes it.
void append_message(std::string& out, const Delivery& delivery,
                    ColourMode colour_mode = ColourMode::automatic);

}  // namespace worldtree::net
