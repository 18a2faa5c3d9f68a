#include "net/telnet/telnet.hpp"

#include <libtelnet.h>

#include <algorithm>
#include <new>
#include <utility>

#include "net/telnet/gmcp.hpp"
#include "worldtree/text.hpp"

namespace worldtree::net {
namespace {

constexpr unsigned char telopt_charset = 42;
constexpr unsigned char telopt_gmcp = 201;
constexpr std::string_view request_utf8 = "\x01;UTF-8";
constexpr std::uint16_t subnegotiation_start = (TELNET_IAC << 8U) | TELNET_SB;

/// Breaks the loop with a client that repeats each rejected request.
constexpr std::size_t max_replies_per_line = 64;
/// AYT and `Core.Ping` get no reply while this much output is pending.
constexpr std::size_t max_pending_reply_bytes = std::size_t{64} << 10U;
constexpr std::size_t min_window_width = 20;

bool is_line_ending(char byte) { return byte == '\r' || byte == '\n'; }

/// The prefix of `text` before the first byte that satisfies `is_delimiter`.
std::string_view get_prefix_until(std::string_view text, const auto& is_delimiter) {
    return {text.begin(), std::ranges::find_if(text, is_delimiter)};
}

/// Fast path: whether `text` needs no wrapping, colouring or escaping.
bool is_plain_text(std::string_view text, std::size_t width) {
    return (width == 0 || text.size() <= width) && std::ranges::all_of(text, [](char byte) {
               return (byte >= ' ' && byte <= '~' && byte != '{') || byte == '\n';
           });
}

/// Any web page can make a browser send a request to this port, with commands as its body.
bool is_http_request(std::string_view line) {
    return std::ranges::any_of(std::initializer_list{"GET /", "HEAD /", "OPTIONS /", "POST /"},
                               [&](const char* start) { return line.starts_with(start); });
}

}  // namespace

// In proxy mode libtelnet does not negotiate automatically. Otherwise it would delay WONT ECHO
// until WILL ECHO was acknowledged, which simple clients never do.
TelnetProtocol::TelnetProtocol(TelnetHandler& handler, std::string& output,
                               std::size_t max_line_bytes)
    : handler_(handler),
      output_(output),
      parser_(telnet_init(
          nullptr,
          [](telnet_t* /*parser*/, telnet_event_t* event, void* self) {
              static_cast<TelnetProtocol*>(self)->handle_event(*event);
          },
          TELNET_FLAG_PROXY, this)),
      line_(max_line_bytes) {
    if (parser_ == nullptr) {
        throw std::bad_alloc();
    }
    telnet_negotiate(parser_, TELNET_WILL, TELNET_TELOPT_EOR);
    telnet_negotiate(parser_, TELNET_WILL, telopt_gmcp);
    telnet_negotiate(parser_, TELNET_WILL, telopt_charset);
    telnet_negotiate(parser_, TELNET_DO, TELNET_TELOPT_NAWS);
    telnet_negotiate(parser_, TELNET_DO, TELNET_TELOPT_TTYPE);
}

TelnetProtocol::~TelnetProtocol() { telnet_free(parser_); }

void TelnetProtocol::receive(std::string_view bytes) {
    while (!bytes.empty() && error_.empty()) {
        if (last_two_bytes_ == subnegotiation_start) {
            subnegotiation_option_ = static_cast<unsigned char>(bytes.front());
        }
        // libtelnet processes subnegotiations of options that are not enabled: one makes it inflate
        // all further input. So the option code of any other subnegotiation is replaced with
        // GMCP's, which it does not interpret.
        if (last_two_bytes_ == subnegotiation_start && bytes.front() != TELNET_TELOPT_NAWS &&
            bytes.front() != TELNET_TELOPT_TTYPE) {
            constexpr char placeholder_option = static_cast<char>(telopt_gmcp);
            parse_chunk({&placeholder_option, 1});
            bytes.remove_prefix(1);
            continue;
        }
        // One line at a time, so that each reply uses the options negotiated before its line.
        const auto is_chunk_end = [](char byte) {
            return is_line_ending(byte) || byte == static_cast<char>(TELNET_SB);
        };
        const std::string_view chunk =
            bytes.substr(0, get_prefix_until(bytes, is_chunk_end).size() + 1);
        parse_chunk(chunk);
        bytes.remove_prefix(chunk.size());
    }
}

/// Calls the handler after libtelnet returns, so that no exception propagates through C code.
void TelnetProtocol::parse_chunk(std::string_view bytes) {
    for (const char byte : bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 2))) {
        last_two_bytes_ =
            static_cast<std::uint16_t>((last_two_bytes_ << 8U) | static_cast<unsigned char>(byte));
    }
    const bool had_gmcp = has_gmcp();
    text_.clear();
    telnet_recv(parser_, bytes.data(), bytes.size());
    if (has_gmcp() != had_gmcp) {
        handler_.on_gmcp_changed();
    }
    read_text(text_);
    if (!error_.empty()) {
        handler_.on_protocol_error(error_);
    }
}

void TelnetProtocol::handle_event(const telnet_event_t& event) {
    switch (event.type) {
        case TELNET_EV_SEND:
            output_.append(event.data.buffer, event.data.size);
            break;
        case TELNET_EV_DATA:
            text_.append(event.data.buffer, event.data.size);
            break;
        case TELNET_EV_IAC:
            handle_command(event.iac.cmd);
            break;
        case TELNET_EV_DO:
        case TELNET_EV_DONT:
            negotiate_option(true, event.type == TELNET_EV_DO, event.neg.telopt);
            break;
        case TELNET_EV_WILL:
        case TELNET_EV_WONT:
            negotiate_option(false, event.type == TELNET_EV_WILL, event.neg.telopt);
            break;
        case TELNET_EV_SUBNEGOTIATION:
            if (event.sub.telopt == TELNET_TELOPT_NAWS) {
                set_window_size({event.sub.buffer, event.sub.size});
            } else if (subnegotiation_option_ == telopt_gmcp && has_gmcp() &&
                       is_gmcp_ping({event.sub.buffer, event.sub.size}) &&
                       output_.size() < max_pending_reply_bytes) {
                send_subnegotiation(telopt_gmcp, gmcp_ping);
            }
            break;
        case TELNET_EV_TTYPE:
            if (event.ttype.cmd == TELNET_TTYPE_IS && terminal_types_.add_reply(event.ttype.name) &&
                terminal_type_ == OptionState::on) {
                telnet_ttype_send(parser_);
            }
            break;
        case TELNET_EV_WARNING:
            // libtelnet would parse the remainder as input text. It sets no code on the warning.
            if (std::string_view(event.error.msg).starts_with("subnegotiation buffer size limit")) {
                error_ = "the client sent a subnegotiation of more than 16 KiB";
            }
            break;
        default:
            break;
    }
}

/// Appends editing commands to the text as control characters, which preserves their order.
void TelnetProtocol::handle_command(unsigned char command) {
    if (command == TELNET_EC) {
        text_ += erase_character_key;
    } else if (command == TELNET_EL || command == TELNET_IP) {
        text_ += erase_line_key;
    } else if (command == TELNET_AYT && output_.size() < max_pending_reply_bytes) {
        end_prompt_line();
        write_lines("[Yes]");
    }
}

/// Sends no reply to an acknowledgement, or to a request for the current state (RFC 854).
void TelnetProtocol::negotiate_option(bool is_local, bool is_enabling, unsigned char option_code) {
    if (is_local && option_code == TELNET_TELOPT_ECHO && has_negotiated_echo_) {
        return;
    }
    OptionState* const option = find_option(is_local, option_code);
    const OptionState old_state = option != nullptr ? *option : OptionState::off;
    const bool is_accepted = is_enabling && option != nullptr;
    const bool is_request = old_state == (is_enabling ? OptionState::off : OptionState::on);
    if (is_request) {
        if (++reply_count_ > max_replies_per_line) {
            return;
        }
        const unsigned char accept_command = is_local ? TELNET_WILL : TELNET_DO;
        const unsigned char reject_command = is_local ? TELNET_WONT : TELNET_DONT;
        telnet_negotiate(parser_, is_accepted ? accept_command : reject_command, option_code);
    }
    if (option != nullptr) {
        *option = is_accepted ? OptionState::on : OptionState::off;
    }
    if (is_accepted && old_state != OptionState::on) {
        if (option_code == telopt_charset) {
            send_subnegotiation(option_code, request_utf8);
        } else if (option_code == TELNET_TELOPT_TTYPE) {
            telnet_ttype_send(parser_);
        }
    }
}

TelnetProtocol::OptionState* TelnetProtocol::find_option(bool is_local, unsigned char option_code) {
    switch (option_code) {
        case TELNET_TELOPT_EOR:
            return is_local ? &eor_ : nullptr;
        case telopt_gmcp:
            return is_local ? &gmcp_ : nullptr;
        case telopt_charset:
            return is_local ? &charset_ : nullptr;
        case TELNET_TELOPT_NAWS:
            return is_local ? nullptr : &naws_;
        case TELNET_TELOPT_TTYPE:
            return is_local ? nullptr : &terminal_type_;
        default:
            return nullptr;
    }
}

void TelnetProtocol::set_window_size(std::string_view window_size) {
    if (window_size.size() == 4) {
        const std::size_t width = (static_cast<unsigned char>(window_size[0]) * std::size_t{256}) +
                                  static_cast<unsigned char>(window_size[1]);
        width_ = width < min_window_width ? 0 : width;
    }
}

void TelnetProtocol::read_text(std::string_view text) {
    const auto is_special = [](char byte) {
        return is_line_ending(byte) || is_editing_key(byte) || byte == '\0';
    };
    while (!text.empty() && error_.empty()) {
        const char first_byte = text.front();
        const char previous_ending = std::exchange(last_ending_, '\0');
        const std::string_view chunk = get_prefix_until(text, is_special);
        if (!chunk.empty()) {
            add_to_line(chunk);
        } else if (is_editing_key(first_byte)) {
            line_.apply_key(first_byte);
        } else if (is_line_ending(first_byte) &&
                   (previous_ending == '\0' || previous_ending == first_byte)) {
            last_ending_ = first_byte;
            end_line();
        }
        text.remove_prefix(std::max<std::size_t>(chunk.size(), 1));
    }
}

void TelnetProtocol::add_to_line(std::string_view chunk) {
    const bool is_within_limit = line_.append(chunk);
    if (is_first_line_ && is_http_request(line_.get_text())) {
        error_ = "this port is for telnet, not for a browser";
    } else if (!is_within_limit) {
        handler_.on_overlong_line();
    }
}

void TelnetProtocol::end_line() {
    is_first_line_ = false;
    reply_count_ = 0;
    is_at_prompt_ = is_at_prompt_ && is_hidden_;  // The client did not echo the line ending.
    if (!line_.is_too_long()) {
        handler_.on_line(line_.get_text());
    }
    line_.clear();
}

void TelnetProtocol::send(const Delivery& delivery) {
    colour_mode_ = delivery.colour_mode.value_or(colour_mode_);
    for (const Paragraph& paragraph : delivery.paragraphs) {
        write_paragraph(paragraph);
    }
    if (has_gmcp() && delivery.room) {
        send_subnegotiation(telopt_gmcp, format_gmcp_message(*delivery.room));
    }
    if (has_gmcp() && delivery.vitals) {
        send_subnegotiation(telopt_gmcp, format_gmcp_message(*delivery.vitals));
    }
    if (delivery.prompt) {
        end_prompt_line();
        set_input_hidden(delivery.prompt->is_secret);
        output_ += printable(delivery.prompt->text);
        telnet_iac(parser_, eor_ == OptionState::on ? TELNET_EOR : TELNET_GA);
        is_at_prompt_ = true;
    }
}

void TelnetProtocol::restore_terminal() {
    end_prompt_line();
    set_input_hidden(false);
}

void TelnetProtocol::end_prompt_line() {
    if (std::exchange(is_at_prompt_, false)) {
        output_ += "\r\n";
    }
}

/// WILL ECHO disables the client's local echo, and the server then echoes nothing.
void TelnetProtocol::set_input_hidden(bool should_hide) {
    if (std::exchange(is_hidden_, should_hide) != should_hide) {
        has_negotiated_echo_ = true;
        telnet_negotiate(parser_, should_hide ? TELNET_WILL : TELNET_WONT, TELNET_TELOPT_ECHO);
    }
}

/// Terminal output is UTF-8, so it never contains the IAC byte.
void TelnetProtocol::write_paragraph(const Paragraph& paragraph) {
    const TerminalFormat format{.width = paragraph.type == Message::Type::preformatted ? 0 : width_,
                                .colours = terminal_types_.get_colour_depth(colour_mode_)};
    end_prompt_line();
    if (paragraph.type == Message::Type::heading) {
        write_lines(for_terminal("{bold}" + paragraph.text, format));
    } else if (is_plain_text(paragraph.text, format.width)) {
        write_lines(paragraph.text);
    } else {
        write_lines(for_terminal(paragraph.text, format));
    }
}

void TelnetProtocol::write_lines(std::string_view lines) {
    for (std::size_t start = 0; start <= lines.size();) {
        const std::size_t end = std::min(lines.find('\n', start), lines.size());
        output_.append(lines, start, end - start).append("\r\n");
        start = end + 1;
    }
}

void TelnetProtocol::send_subnegotiation(unsigned char option_code, std::string_view bytes) {
    telnet_subnegotiation(parser_, option_code, bytes.data(), bytes.size());
}

}  // namespace worldtree::net
