#include "core/access/guard_record.hpp"

#include "core/values/enum_names.hpp"
#include "core/values/identifier_validation.hpp"
#include "utilities/errors.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"

namespace worldtree {

constexpr detail::EnumNames<Access, 4> access_names{{"none", "sight", "reach", "control"}};

std::string_view to_string(Access access) { return access_names.get_name(access); }

std::optional<Access> parse_access(std::string_view text) { return access_names.parse_name(text); }

std::shared_ptr<const detail::GuardRecord> detail::make_guard(const Guard& guard) {
    validate_identifier("guard action", guard.action);
    validate_text("guard message", guard.message, limits::name_bytes);
    if (!guard.path.empty()) {
        validate_path(guard.path);
    }
    if (!guard.interceptor.empty()) {
        validate_identifier("interceptor", guard.interceptor);
    }
    if (guard.action != "read" && guard.action != "write" &&
        !(guard.path + guard.interceptor).empty()) {
        throw_error(ErrorCode::invalid_argument,
                    "only read and write guards take a path or an interceptor, not {}",
                    in_quotes(guard.action));
    }
    if (guard.rule.empty() && guard.interceptor.empty()) {
        throw_error(ErrorCode::invalid_argument,
                    "the guard for action {} has no rule and no interceptor",
                    in_quotes(guard.action));
    }

    auto record = std::make_shared<GuardRecord>();
    record->guard = guard;
    if (!guard.rule.empty()) {
        record->rule = Rule::parse(guard.rule);
    }
    record->features =
        guard.subtree ? feature::has_guards | feature::has_subtree_guards : feature::has_guards;
    if (guard.action == "write" && !guard.interceptor.empty()) {
        record->features |= guard.subtree
                                ? feature::has_write_interceptor | feature::has_subtree_interceptor
                                : feature::has_write_interceptor;
    }
    return record;
}

}  // namespace worldtree
