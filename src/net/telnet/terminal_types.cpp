#include "net/telnet/terminal_types.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <utility>

namespace worldtree::net {
namespace {

constexpr std::size_t max_terminal_type_requests = 3;
constexpr std::string_view mtts_prefix = "mtts ";
constexpr unsigned mtts_ansi = 1;
constexpr unsigned mtts_256_colours = 8;
constexpr unsigned mtts_screen_reader = 64;
constexpr unsigned mtts_true_colour = 256;

}  // namespace

bool TerminalTypeCycle::add_reply(std::string_view type) {
    const std::string reply = boost::to_lower_copy(std::string(type), std::locale::classic());
    const bool is_repeated = std::exchange(last_reply_, reply) == reply;
    ++reply_count_;
    const char* const end = reply.data() + reply.size();
    if (unsigned flags = 0;
        reply.starts_with(mtts_prefix) &&
        std::from_chars(reply.data() + mtts_prefix.size(), end, flags).ec == std::errc()) {
        const bool has_256_colours = (flags & (mtts_256_colours | mtts_true_colour)) != 0;
        depth_ = has_256_colours ? ColourDepth::ansi_256 : ColourDepth::ansi_16;
        prefers_colour_ =
            (flags & mtts_screen_reader) == 0 && (has_256_colours || (flags & mtts_ansi) != 0);
        return false;
    }
    if (reply == "dumb") {
        prefers_colour_ = false;
        return reply_count_ == 2;  // As a first reply it is not a client name, so there is no MTTS.
    }
    return !is_repeated && reply_count_ < max_terminal_type_requests;
}

ColourDepth TerminalTypeCycle::get_colour_depth(ColourMode mode) const {
    const bool is_on = mode == ColourMode::automatic ? prefers_colour_ : mode == ColourMode::on;
    return is_on ? depth_ : ColourDepth::none;
}

}  // namespace worldtree::net
