// The diagnostic commands: stat and why.

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/node_resolver.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/node_record.hpp"
#include "worldtree/stat_report.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

/// The operation of a contribution, or which limit it is.
std::string_view get_operation_name(const StatStep& step) {
    switch (step.role) {
        case StatStep::Role::min:
            return "min";
        case StatStep::Role::max:
            return "max";
        default:
            return to_string(step.op);
    }
}

void write_step(JsonWriter& json, const StatStep& step) {
    json.add_text("op", get_operation_name(step))
        .add_value("value", step.value)
        .add_text_or_null("source", step.source)
        .add_text_or_null("carrier", step.carrier ? step.carrier->uuid().text() : "")
        .add_text_or_null("carrier_name", step.carrier ? step.carrier->name() : "")
        .add_text_or_null("skipped", step.skipped);
}

std::string format_step_origin(const StatStep& step) {
    std::string origin = step.carrier
                             ? fmt::format("{} on {}", in_quotes(step.source),
                                           format_headline(make_identity_record(*step.carrier)))
                             : "from an out-of-scope node";
    if (!step.skipped.empty()) {
        origin += "  " + apply_style(OutputStyle::warning, "skipped: " + printable(step.skipped));
    }
    return origin;
}

std::string format_optional_value(const std::optional<Value>& value) {
    return value && !value->is_none() ? format_value(*value) : "none";
}

void print_report(const Node& node, std::string_view path, const StatReport& report) {
    print_line("{} of {} is {}", printable(path), printable(node.name()),
               apply_style(OutputStyle::bold, format_optional_value(report.value)));
    Table steps{{"base", format_optional_value(report.base),
                 report.base ? "as stored" : "nothing is stored"}};
    for (const StatStep& step : report.steps) {
        steps.push_back({std::string(get_operation_name(step)), format_optional_value(step.value),
                         format_step_origin(step)});
    }
    print_table(steps);
}

}  // namespace

void run_stat(const CommandArguments& arguments) {
    const Tree tree = read_world(arguments);
    const Node node = NodeResolver(tree, arguments).resolve_node(arguments.get_text("NODE"));
    const std::string& path = arguments.get_text("PATH");
    const StatReport report = node.explain_stat(path);
    if (!report.value && report.steps.empty()) {
        throw_error(ErrorCode::not_found, "{} has no stat {}", in_quotes(node.name()),
                    in_quotes(path));
    }
    if (arguments.has_value("--json")) {
        print_json([&](JsonWriter& json) {
            json.add_value("value", report.value.value_or(Value()))
                .add_value("base", report.base.value_or(Value()))
                .add_object_array("steps", report.steps, write_step);
        });
    } else {
        print_report(node, path, report);
    }
}

void run_why(const CommandArguments& arguments) {
    const Tree tree = read_world(arguments);
    const NodeResolver resolver(tree, arguments);
    const Node actor = resolver.resolve_node(arguments.get_text("ACTOR"));
    const Node target = resolver.resolve_node(arguments.get_text("NODE"));
    const Verdict verdict =
        actor.why(arguments.get_text("ACTION"), target, arguments.find_text("DETAIL").value_or(""));
    if (arguments.has_value("--json")) {
        print_json([&](JsonWriter& json) {
            json.add_value("allowed", static_cast<bool>(verdict))
                .add_text_or_null("reason", verdict.reason);
        });
    } else if (verdict) {
        print_line("{}", apply_style(OutputStyle::success, "yes"));
    } else {
        print_line("{}: {}", apply_style(OutputStyle::error, "no"), printable(verdict.reason));
    }
    if (!verdict) {
        throw ReportedFailure();
    }
}

}  // namespace worldtree::cli
