#include "server/sessions/reloader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "worldtree/reload_options.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::net {
namespace {

using ReportLines = std::vector<std::string>;
using StepType = UpdateStep::Type;

ReportLines truncate_report(ReportLines lines) {
    constexpr std::size_t max_line_count = 40;
    if (const std::size_t line_count = lines.size(); line_count > max_line_count) {
        lines.resize(max_line_count);
        lines.push_back(fmt::format("and {} more", line_count - max_line_count));
    }
    return lines;
}

ReportLines format_report_lines(const std::vector<SourceMessage>& messages) {
    ReportLines lines;
    for (const SourceMessage& message : messages) {
        lines.push_back(to_string(message));
    }
    return lines;
}

ReportLines format_report_lines(const UpdateReport& report) {
    ReportLines lines = format_report_lines(report.warnings);
    for (const StepType type :
         {StepType::conflict, StepType::remove, StepType::add, StepType::change}) {
        for (const UpdateStep& step : report.steps) {
            if (step.type == type) {
                lines.push_back(fmt::format("{:8}  {}{}{}", to_string(type), step.subject,
                                            step.detail.empty() ? "" : ": ", step.detail));
            }
        }
    }
    lines = truncate_report(std::move(lines));
    lines.push_back(fmt::format("Reloaded: {} added, {} changed, {} removed, {} in conflict.",
                                report.count(StepType::add), report.count(StepType::change),
                                report.count(StepType::remove), report.count(StepType::conflict)));
    return lines;
}

}  // namespace

ReportLines Reloader::load_scripts() {
    ReportLines diagnostics = scripts_.load();
    game_.start();
    scripts_.start();

    std::ranges::sort(diagnostics);
    ReportLines new_diagnostics;
    std::ranges::set_difference(diagnostics, known_diagnostics_,
                                std::back_inserter(new_diagnostics));
    known_diagnostics_ = std::move(diagnostics);
    return truncate_report(std::move(new_diagnostics));
}

ReportLines Reloader::reload(std::string_view arguments) {
    ReportLines lines{
        "Reloaded the scripts. To merge world files too, start the server with --source."};
    try {
        const UpdateOptions options = parse_reload_options(arguments);
        if (!source_.empty()) {
            lines = format_report_lines(update_world(game_.tree(), source_, options));
        }
    } catch (const SourceError& error) {
        lines = truncate_report(format_report_lines(error.diagnostics()));
        lines.emplace_back("Nothing was reloaded.");
        return lines;
    } catch (const SourceMismatchError& error) {
        return {error.what(),
                "Nothing was reloaded. If that is intended, type: reload --allow-removals"};
    } catch (const Error& error) {
        return {error.what(), "Nothing was reloaded."};
    }
    known_diagnostics_.clear();
    std::ranges::move(load_scripts(), std::back_inserter(lines));
    return lines;
}

}  // namespace worldtree::net
