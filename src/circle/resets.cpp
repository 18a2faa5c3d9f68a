// Converts a zone's resets to its area's respawn rules.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "circle/importer.hpp"

namespace worldtree::circle {
namespace {

/// The anti-good, anti-evil or anti-neutral bit that prevents `mobile` from equipping an object.
std::size_t get_anti_alignment_bit(const MobileRecord& mobile) {
    constexpr Number good_threshold = 350;
    if (mobile.alignment >= good_threshold) {
        return 9;
    }
    return mobile.alignment <= -good_threshold ? 10 : 11;
}

/// For a reset that can never succeed, each method reports the cause and returns nullopt.
class ResetConverter {
public:
    ResetConverter(const Importer& importer, const Area& area)
        : importer_(&importer), area_(area) {}

    std::vector<RespawnRule> convert_all(const std::vector<ResetCommand>& resets) {
        std::vector<RespawnRule> rules;
        Value::List script_resets;
        bool can_succeed = false;  // Whether the previous reset can.
        for (const ResetCommand& reset : resets) {
            origin_ = reset.origin;
            const bool is_scripted = reset.command == 'T' || reset.command == 'V';
            if (is_scripted) {
                script_resets.emplace_back(reset.line);
            }
            std::optional<RespawnRule> rule = convert_reset(reset);
            if (!rule || (reset.if_previous && !can_succeed)) {
                importer_->report.count_omitted("resets that can never run");
                can_succeed = false;
            } else if (!is_scripted ||
                       (reset.arguments[0] == room_trigger_type && !reset.if_previous)) {
                rule->if_previous = reset.if_previous;
                rules.push_back(*std::move(rule));
                last_mobile_vnum_ = reset.command == 'M' ? reset.arguments[0] : last_mobile_vnum_;
                can_succeed = true;
            }
        }
        if (!script_resets.empty()) {
            area_.set_data("circle/trigger_resets", std::move(script_resets));
        }
        return rules;
    }

private:
    /// The type of `T` and `V` reset that always has a target. Other types succeed only if the
    /// previous reset did, so they do not affect the next.
    static constexpr Number room_trigger_type = 2;

    std::optional<RespawnRule> convert_reset(const ResetCommand& reset) {
        // The meanings for a spawn command. `D` and `R` have a room in `vnum`.
        const auto [vnum, max, target] = reset.arguments;
        switch (reset.command) {
            case 'M':
                return make_spawn_rule(find_mobile(vnum), max, find_room(target));
            case 'O':
                if (to_vnum(target) == no_vnum) {
                    importer_->report.count_omitted("objects that a reset puts nowhere");
                    return make_no_op_rule();
                }
                return make_spawn_rule(find_object(vnum), max, find_room(target));
            case 'G':
                return make_spawn_rule(find_object(vnum), max, get_last_mobile_target());
            case 'E':
                return make_equip_rule(vnum, max, target);
            case 'P':
                return make_spawn_rule(find_object(vnum), max, get_newest_target(target));
            case 'D':
                return make_door_rule(vnum, reset.arguments[1], reset.arguments[2]);
            case 'R':
                return make_remove_rule(vnum, reset.arguments[1]);
            default:
                const bool is_valid =
                    find_room(target) && (reset.command == 'V' || has_trigger(reset.arguments[1]));
                return is_valid ? make_no_op_rule() : std::nullopt;
        }
    }

    static std::optional<RespawnRule> make_spawn_rule(const std::optional<Link>& prototype,
                                                      Number max,
                                                      const std::optional<RespawnTarget>& target) {
        if (!prototype || !target) {
            return std::nullopt;
        }
        const auto max_count = static_cast<std::size_t>(std::max<Number>(max, 0));
        return RespawnRule{SpawnRule{.prototype = *prototype, .max = max_count}, *target};
    }

    /// A rule that succeeds without effect, since the next may depend on it.
    [[nodiscard]] std::optional<RespawnRule> make_no_op_rule() const {
        return RespawnRule{SetRule{}, area_.link()};
    }

    std::optional<RespawnRule> make_equip_rule(Number vnum, Number max, Number position) {
        if (position < 0) {
            return reject_reset(fmt::format("wear position {} is negative", position));
        }
        auto rule = make_spawn_rule(find_object(vnum), max, get_last_mobile_target());
        const WorldRecords& records = importer_->records;
        if (rule &&
            !records.objects.by_vnum.at(vnum)
                 .flags[get_anti_alignment_bit(records.mobiles.by_vnum.at(last_mobile_vnum_))]) {
            auto& action = std::get<SpawnRule>(rule->action);
            action.compartment = importer_->get_enum_name(wear_positions, position, origin_);
            action.exclusive = true;
        }
        return rule;
    }

    std::optional<RespawnRule> make_door_rule(Number vnum, Number direction, Number state) {
        if (!find_room(vnum)) {
            return std::nullopt;
        }
        const std::string exit_name = get_exit_name(direction);
        const std::optional<Exit> exit = importer_->rooms.at(vnum).exit(exit_name);
        if (!exit) {
            return reject_reset(fmt::format("room {} has no exit {}", vnum, exit_name));
        }
        enum DoorResetState : std::uint8_t { open, closed, locked };
        const bool is_door = exit->has("closed");
        if (state < open || state > locked || (state == open && !is_door)) {
            return make_no_op_rule();
        }
        if (!is_door) {
            importer_->report.add_warning(
                origin_, "the exit {} of room {} has no door to close, so one is added",
                exit->name(), vnum);
            exit->set("closed", false);
        }
        return RespawnRule{SetRule{{{"closed", state != open}, {"locked", state == locked}}},
                           exit->link()};
    }

    std::optional<RespawnRule> make_remove_rule(Number room_vnum, Number object_vnum) {
        const std::optional<Link> target = find_room(room_vnum);
        const std::optional<Link> prototype = find_object(object_vnum);
        if (!target || !prototype) {
            return std::nullopt;
        }
        return RespawnRule{RemoveRule{.prototype = *prototype, .newest = !importer_->is_tba()},
                           *target};
    }

    std::optional<RespawnTarget> get_last_mobile_target() {
        if (last_mobile_vnum_ != no_vnum) {
            return LastActor{};
        }
        return importer_->records.mobiles.has_files ? reject_reset("no mobile is loaded before it")
                                                    : std::nullopt;
    }

    std::optional<RespawnTarget> get_newest_target(Number vnum) {
        const std::optional<Link> container = find_object(vnum);
        return container ? std::optional<RespawnTarget>(NewestOf{*container}) : std::nullopt;
    }

    std::optional<Link> find_room(Number vnum) {
        return find_link("room", vnum, importer_->rooms, true);
    }
    std::optional<Link> find_object(Number vnum) {
        return find_link("object", vnum, importer_->objects, importer_->records.objects.has_files);
    }
    std::optional<Link> find_mobile(Number vnum) {
        return find_link("mobile", vnum, importer_->mobiles, importer_->records.mobiles.has_files);
    }

    /// A missing `vnum` causes a warning only if `is_expected`: the world has files of that kind.
    std::optional<Link> find_link(std::string_view noun, Number vnum, const auto& objects_by_vnum,
                                  bool is_expected) {
        if (const auto iterator = objects_by_vnum.find(vnum); iterator != objects_by_vnum.end()) {
            return iterator->second.link();
        }
        return is_expected ? reject_reset(fmt::format("{} {} does not exist", noun, vnum))
                           : std::nullopt;
    }

    bool has_trigger(Number vnum) {
        const auto& triggers = importer_->records.triggers;
        if (triggers.has_files && !triggers.by_vnum.contains(vnum)) {
            reject_reset(fmt::format("trigger {} does not exist", vnum));
        }
        return triggers.by_vnum.contains(vnum);
    }

    std::nullopt_t reject_reset(std::string_view cause) {
        importer_->report.add_warning(
            origin_, "{}, so this reset and those that depend on it are omitted", cause);
        return std::nullopt;
    }

    const Importer* importer_;
    Area area_;
    FileLocation origin_;
    Number last_mobile_vnum_ = no_vnum;  ///< Of the latest `M` reset.
};

}  // namespace

std::size_t convert_resets(const Importer& importer, const ZoneRecord& zone, const Area& area) {
    enum ZoneResetMode : std::uint8_t { once, when_empty, always };
    RespawnRules rules{.rules = ResetConverter(importer, area).convert_all(zone.resets)};
    if (zone.mode != once) {
        rules.interval = std::chrono::minutes(std::max<Number>(zone.lifespan, 1));
        rules.only_when_empty = zone.mode != always;
    }
    set_respawn_rules(area, rules);
    return rules.rules.size();
}

}  // namespace worldtree::circle
