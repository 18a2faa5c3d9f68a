#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "net/telnet/terminal_types.hpp"
#include "server/sessions/connection.hpp"
#include "server/sessions/line_buffer.hpp"

struct telnet_t;
union telnet_event_t;

namespace worldtree::net {

/// The server side of telnet for MUD clients, without I/O: `receive` consumes input, and output is
/// appended to a string. The result does not depend on how the input is split into reads.
class TelnetProtocol {
public:
    /// Its methods are called from `receive`, and may call `send`.
    class TelnetHandler {
    public:
        virtual void on_line(std::string_view line) = 0;
        virtual void on_overlong_line() = 0;
        virtual void on_gmcp_changed() = 0;
        /// The client violated the protocol. All further input is ignored.
        virtual void on_protocol_error(std::string_view reason) = 0;

    protected:
        ~TelnetHandler() = default;
    };

    /// Appends the server's initial option negotiation to `output`.
    TelnetProtocol(TelnetHandler& handler, std::string& output, std::size_t max_line_bytes);
    TelnetProtocol(const TelnetProtocol&) = delete;
    TelnetProtocol& operator=(const TelnetProtocol&) = delete;
    ~TelnetProtocol();

    void receive(std::string_view bytes);
    void send(const Delivery& delivery);
    /// Ends any prompt line, and re-enables the client's local echo.
    void restore_terminal();

    [[nodiscard]] bool has_gmcp() const { return gmcp_ == OptionState::on; }

private:
    enum class OptionState : std::uint8_t { off, offered, on };

    void parse_chunk(std::string_view bytes);
    void handle_event(const telnet_event_t& event);
    void handle_command(unsigned char command);
    void negotiate_option(bool is_local, bool is_enabling, unsigned char option_code);
    [[nodiscard]] OptionState* find_option(bool is_local, unsigned char option_code);
    void set_window_size(std::string_view window_size);
    void read_text(std::string_view text);
    void add_to_line(std::string_view chunk);
    void end_line();

    void end_prompt_line();
    void set_input_hidden(bool should_hide);
    void write_paragraph(const Paragraph& paragraph);
    void write_lines(std::string_view lines);
    void send_subnegotiation(unsigned char option_code, std::string_view bytes);

    TelnetHandler& handler_;
    std::string& output_;
    telnet_t* parser_;

    OptionState eor_ = OptionState::offered;
    OptionState gmcp_ = OptionState::offered;
    OptionState charset_ = OptionState::offered;
    OptionState naws_ = OptionState::offered;
    OptionState terminal_type_ = OptionState::offered;
    std::size_t reply_count_ = 0;  ///< Negotiation replies since the last line.
    std::size_t width_ = 0;        ///< In columns, or 0 for no wrapping.
    TerminalTypeCycle terminal_types_;
    ColourMode colour_mode_ = ColourMode::automatic;
    bool is_hidden_ = false;
    bool has_negotiated_echo_ = false;  ///< The client's ECHO commands are acknowledgements.
    bool is_at_prompt_ = false;         ///< The client's cursor is not at the start of a line.

    std::uint16_t last_two_bytes_ = 0;
    unsigned char subnegotiation_option_ = 0;  ///< The latest option code, as received.
    std::string text_;                         ///< Parsed, and not yet split into lines.
    LineBuffer line_;
    char last_ending_ = 0;  ///< CR or LF, if a line has just ended with it.
    bool is_first_line_ = true;
    std::string_view error_;
};

}  // namespace worldtree::net
