// The address commands: address relative, address absolute and resolve.

#include <iostream>
#include <memory>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/node_resolver.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/node_record.hpp"

namespace worldtree::cli {
namespace {

void print_address(const Address& address, const CommandArguments& arguments) {
    if (arguments.has_value("--json")) {
        print_json([&](JsonWriter& json) { json.add_text("address", address.text()); });
    } else {
        print_line("{}", address.text());
    }
}

/// The world in FILE as of one revision.
struct WorldSnapshot {
    explicit WorldSnapshot(const CommandArguments& arguments)
        : revision(Store::read_revision(arguments.get_text("FILE"))),
          tree(read_world(arguments)),
          resolver(tree, arguments) {}

    std::string revision;  ///< Read first, so that it is never newer than `tree`.
    Tree tree;
    NodeResolver resolver;
};

/// Prints a record for each reference, and continues after an unresolved one.
class BatchResolver {
public:
    explicit BatchResolver(const CommandArguments& arguments)
        : arguments_(arguments), world_(std::make_unique<WorldSnapshot>(arguments)) {}

    void resolve_reference(std::string_view reference, std::string_view error_prefix = {}) {
        std::optional<Node> node;
        try {
            reload_if_changed();
            node = world_->resolver.resolve_node(reference);
        } catch (const Error& error) {
            report_error(fmt::format("{}{}", error_prefix, error.what()));
            has_failed_ = true;
            return;
        }
        NodeRecord record = make_node_record(*node, world_->resolver.format_address(*node));
        if (has_origin_) {
            record.relative_address = world_->resolver.format_relative_address(*node);
        }
        print_record(record, is_json_);
    }

    /// Resolves each line from a revision no older than the line. One check of the revision covers
    /// all the input that had arrived before it.
    void resolve_input() {
        std::cin.tie(nullptr);
        std::string line;
        std::streamsize covered_byte_count = 0;
        for (std::size_t line_number = 1; std::getline(std::cin, line); ++line_number) {
            covered_byte_count -= std::ssize(line) + 1;
            if (covered_byte_count < 0) {
                covered_byte_count = std::cin.rdbuf()->in_avail();
                may_be_stale_ = true;
            }
            if (const std::string_view reference = trim_line(line); !reference.empty()) {
                resolve_reference(reference, fmt::format("line {}: ", line_number));
            }
            // The peer may be blocked on this result before it sends the next line.
            if (std::cin.rdbuf()->in_avail() <= 0) {
                flush_output();
            }
        }
        if (std::cin.bad()) {
            throw Error(ErrorCode::io, "cannot read standard input");
        }
    }

    [[nodiscard]] bool has_failed() const { return has_failed_; }

private:
    /// After an error, the next call tries again.
    void reload_if_changed() {
        if (may_be_stale_ &&
            (!world_ || world_->revision != Store::read_revision(arguments_.get_text("FILE")))) {
            world_.reset();  // Keeps one world in memory at a time.
            world_ = std::make_unique<WorldSnapshot>(arguments_);
        }
        may_be_stale_ = false;
    }

    const CommandArguments& arguments_;
    std::unique_ptr<WorldSnapshot> world_;
    bool is_json_ = arguments_.has_value("--json");
    bool has_origin_ = arguments_.has_value("--from");
    bool may_be_stale_ = false;
    bool has_failed_ = false;
};

}  // namespace

void run_address_relative(const CommandArguments& arguments) {
    const Address from = Address::parse(arguments.get_text("FROM"));
    const Address to = Address::parse(arguments.get_text("TO"));
    print_address(Address::relative(from, to), arguments);
}

void run_address_absolute(const CommandArguments& arguments) {
    const Address from = Address::parse(arguments.get_text("FROM"));
    const Address relative = Address::parse(arguments.get_text("RELATIVE"));
    print_address(Address::absolute(from, relative), arguments);
}

void run_resolve(const CommandArguments& arguments) {
    BatchResolver resolver(arguments);
    for (const std::string& reference : arguments.get_values("NODE")) {
        reference == "-" ? resolver.resolve_input() : resolver.resolve_reference(reference);
    }
    if (resolver.has_failed()) {
        throw ReportedFailure();
    }
}

}  // namespace worldtree::cli
