#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "worldtree/markup.hpp"
#include "worldtree/net/colour_mode.hpp"

namespace worldtree::net {

/// Interprets a client's replies to terminal-type requests. Under MTTS they are its name, its
/// terminal, and `MTTS` with a bit set of capabilities. Other clients repeat their last reply.
class TerminalTypeCycle {
public:
    /// Returns whether the server should request another type.
    [[nodiscard]] bool add_reply(std::string_view type);
    [[nodiscard]] ColourDepth get_colour_depth(ColourMode mode) const;

private:
    std::string last_reply_;
    std::size_t reply_count_ = 0;
    ColourDepth depth_ = ColourDepth::ansi_256;  // When colour is on.
    bool prefers_colour_ = true;
};

}  // namespace worldtree::net
