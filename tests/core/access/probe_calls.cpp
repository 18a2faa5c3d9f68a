// Calls every method of `Object`, `Node`, `Room`, `Exit`, `Prototype` and `Receipt`. Add each new
// method here.

#include <algorithm>
#include <sstream>

#include "core/access/probe.hpp"

#define PROBE(allowed_effect, ...) \
    probe_call(AllowedEffect::allowed_effect, #__VA_ARGS__, [&] { return __VA_ARGS__; })
/// Probes a call that must throw, whatever its return type.
#define PROBE_DENIED(...) \
    probe_call(AllowedEffect::none, #__VA_ARGS__, [&] { static_cast<void>(__VA_ARGS__); })

namespace worldtree::test {
namespace {

constexpr std::string_view matches_can_invariant = "its outcome matches `can`";
constexpr const char* drawer_closed_path = "compartments/drawer/closed";
constexpr Duration minute{60'000};

std::string format_node(const Node& node) { return (std::ostringstream() << node).str(); }

/// Uses a transaction, because a viewer cannot revert an effect that hides `node` from it.
Value apply_and_revert(Tree& tree, const Node& node, const Effect& effect) {
    return tree.transact([&] {
        Receipt receipt = node.apply(effect);
        const bool was_applied = receipt.applied();
        receipt.revert();
        return Value::List{was_applied, to_string(receipt.before()), to_string(receipt.after()),
                           receipt.state() == EffectState::reverted};
    });
}

/// Reads a stat of `node` that has a modifier whose condition reads the drawer's state.
Value read_drawer_dependent_stat(const Node& node) {
    node.set_modifiers(
        "spy",
        {{.stat = "size", .value = 1, .conditions = {{drawer_closed_path, Compare::eq, true}}}});
    try {
        return node.stat("size", 0);
    } catch (const Error& error) {
        return error.what();
    }
}

}  // namespace

void AccessProbe::call_read_methods(const Node& node) {
    check_invariant(!involves_invisible_node_ || format_node(node) == "(gone)",
                    "an invisible node prints as gone");
    PROBE(read, node.uuid().text());
    PROBE(read, Value(node.link()));
    PROBE(read, Value(to_string(node.kind())));
    PROBE(read, node.name());
    PROBE(read, node.label());
    PROBE(read, Value(node.is<Actor>()));
    PROBE(read, Node(node.to<GameObject>()));
    PROBE(read, node.prototype());
    PROBE(read, node.properties());
    for (const char* path : {"size", "key", "secret", drawer_closed_path}) {
        PROBE(read, node.get(path));
        PROBE(read, Value(node.has(path)));
        PROBE(read, Value(node.number(path)));
        PROBE(read, Value(node.integer(path)));
        PROBE(read, node.text(path));
        PROBE(read, Value(node.flag(path)));
        PROBE(read, node.follow(path));
        PROBE(read, node.inherited(path));
        PROBE(read, node.stat(path));
        PROBE(read, node.stat(path, 7));
        PROBE(read, node.explain_stat(path));
        PROBE(read, node.can("read", path).throw_if_error());
    }
    PROBE(read, Value(node.has_tag("secret")));
    PROBE(read, node.tags());
    PROBE(read, node.parent());
    for (const Kind kind : all_kinds) {
        PROBE(read, node.enclosing(kind));
        PROBE(read, node.children({.kind = kind}));
    }
    PROBE(read, node.compartment());
    PROBE(read, node.compartments());
    PROBE(read, node.children());
    PROBE(read, node.children({.compartment = "drawer"}));
    PROBE(read, node.children({.compartment = "inside", .tag = "plain"}));
    PROBE(read, Value(node.child_count()));
    for (ChildId id = 0; id < 4; ++id) {
        PROBE(read, node.child(id));
    }
    PROBE(read, node.descendants());
    for (const char* rule :
         {"tag secret or secret > 0", "has compartments/drawer/closed", "compartment = drawer",
          "in actor or holds actor or actor wears self"}) {
        PROBE(read, node.query(rule));
    }
    for (const char* address : {":", ":0:0:0:0", "A:0", "r", "r:0", "r:1:0", "c:0", "cc", ".:0"}) {
        PROBE(read, node.find(address));
    }
    PROBE(read, Value(node.is_parked()));
    PROBE(read, node.scope());
    PROBE(read, node.query_scope("kind != exit"));
    PROBE(read, Value(node.is_in_darkness()));
    PROBE(read, Value(node.boosts().size()));
    PROBE(read, Value(node.timers().size()));
    PROBE(read, node.listen([](const std::vector<Change>&) {}).cancel());
    PROBE(read, node.to<Exit>().destination());
    PROBE(read, node.to<Exit>().twin());
    for (const char* action : {"see", "reach", "move", "take", "go", "polish"}) {
        PROBE(read, node.can(action).throw_if_error());
    }
}

void AccessProbe::call_write_methods(const Node& node) {
    for (const char* path : {"size", "closed", "hidden", "destination", drawer_closed_path}) {
        const std::string predicted_error = PROBE(read, node.can("write", path).throw_if_error());
        check_invariant(PROBE(change, node.set(path, 0)) == predicted_error, matches_can_invariant);
        PROBE(change, node.erase(path));
        PROBE(change, node.reset(path));
        PROBE(change, apply_and_revert(tree_, node, {path, Op::set, 1}));
        PROBE(change, apply_and_revert(tree_, node, {"size", Op::inc, 1, path, true}));
    }
    PROBE(change, node.rename("renamed"));
    PROBE(change, node.add_tag("new"));
    PROBE(change, node.remove_tag("plain"));
    PROBE(change, node.set_modifiers("gift", {{"size", Op::inc, 1}}));
    PROBE(change, read_drawer_dependent_stat(node));
    PROBE(change, node.reset_modifiers("gift"));
    PROBE(change, node.set_collectible({"charm", "size", {{"luck", Op::inc, 1}}}));
    PROBE(change, node.grant_boost({"haste", minute, {{"size", Op::inc, 1}}}));
    PROBE(change, Value(node.extend_boost("haste", minute)));
    PROBE(change, node.cancel_boost("haste"));
    PROBE(change, node.start_timer({"ring", minute}));
    PROBE(change, node.cancel_timer("ring"));
    PROBE(change, node.emit("cry"));
    for (const char* compartment : {"inside", "drawer", "worn.head"}) {
        PROBE(read, node.can("add", compartment).throw_if_error());
        PROBE(change, Node(node.add<Item>("new", compartment)));
        PROBE(change, node.add(Kind::exit, "new", compartment));
    }
    PROBE(change, node.add(Kind::room, "new"));

    // Whether a node can be destroyed reveals whether it has an invisible descendant.
    may_leak_one_bit_ =
        !involves_invisible_node_ &&
        std::ranges::any_of(model_.collect_subtree(subject_),
                            [&](ModelIndex member) { return access_[member] == Access::none; });
    const std::string predicted_error = PROBE(read, node.can("destroy").throw_if_error());
    check_invariant(PROBE(change, node.destroy()) == predicted_error, matches_can_invariant);
    may_leak_one_bit_ = false;

    PROBE_DENIED(node.set_label("mine"));
    PROBE_DENIED(node.address());
    PROBE_DENIED(node.aliases());
    PROBE_DENIED(node.park());
    PROBE_DENIED(node.exposures());
    if (const auto prototype = involves_invisible_node_ ? std::nullopt : node.prototype()) {
        call_prototype_methods(node, *prototype);
    }
}

void AccessProbe::call_engine_only_methods(const Object& object) {
    PROBE_DENIED(object.set_prototype(std::nullopt));
    PROBE_DENIED(object.overrides());
    PROBE_DENIED(object.set_guard("mine", {.action = "read", .rule = "true"}));
    PROBE_DENIED(object.remove_guard("mine"));
    PROBE_DENIED(object.guards());
    PROBE_DENIED(object.modifiers());
    PROBE_DENIED(object.collectibles());
    PROBE_DENIED(object.data("note"));
    PROBE_DENIED(object.set_data("note", 1));
    PROBE_DENIED(object.all_data());
}

void AccessProbe::call_door_methods(const Node& node) {
    for (const char* compartment : {"inside", "drawer"}) {
        const auto predict_error = [&](std::string_view action) {
            return PROBE(read, node.can(action, compartment).throw_if_error());
        };
        check_invariant(PROBE(door, node.open(compartment)) == predict_error("open"),
                        matches_can_invariant);
        check_invariant(PROBE(door, node.close(compartment)) == predict_error("close"),
                        matches_can_invariant);
        check_invariant(PROBE(door, node.lock(compartment)) == predict_error("lock"),
                        matches_can_invariant);
        check_invariant(PROBE(door, node.unlock(compartment)) == predict_error("unlock"),
                        matches_can_invariant);
    }
}

void AccessProbe::call_prototype_methods(const Node& node, const Prototype& prototype) {
    PROBE(read, prototype.name() + prototype.uuid().text());
    PROBE(read, Value(prototype.exists() && prototype.kind() == node.kind()));
    PROBE(read, prototype.prototype());
    PROBE(change, node.spawn(prototype));
    call_engine_only_methods(prototype);
    PROBE_DENIED(prototype.rename("mine"));
    PROBE_DENIED(prototype.instance_name());
    PROBE_DENIED(prototype.set_instance_name("mine"));
    PROBE_DENIED(prototype.contents());
    PROBE_DENIED(prototype.set_contents({}));
    PROBE_DENIED(prototype.instance_count());
    PROBE_DENIED(prototype.instances());
    PROBE_DENIED(prototype.destroy());
    PROBE_DENIED(prototype.get("closed"));
    PROBE_DENIED(prototype.follow("key"));
    PROBE_DENIED(prototype.properties());
    PROBE_DENIED(prototype.set("size", 1));
    PROBE_DENIED(prototype.erase("closed"));
    PROBE_DENIED(prototype.reset("closed"));
    PROBE_DENIED(prototype.has_tag("plain"));
    PROBE_DENIED(prototype.tags());
    PROBE_DENIED(prototype.add_tag("mine"));
    PROBE_DENIED(prototype.remove_tag("plain"));
    PROBE_DENIED(prototype.set_modifiers("gift", {}));
    PROBE_DENIED(prototype.reset_modifiers("gift"));
    PROBE_DENIED(prototype.set_collectible({"charm"}));
}

void AccessProbe::call_lookup_methods(const Node& node) {
    const std::string name = "thing" + std::to_string(other_);
    const Uuid& uuid = uuids_[other_];
    PROBE(read, node.child_named(name));
    PROBE(read, node.children({.name = name}));
    PROBE(read, node.exit(name));
    PROBE(read, node.find("@" + name));
    PROBE(read, node.find(uuid));
    PROBE(read, node.find(uuid.short_text()));
    PROBE(read, node.query("holds @" + name));
    PROBE(read, node.query("holds sort-of-" + name + " or in sort-of-" + name));
}

void AccessProbe::call_binary_methods(const Node& node, const Node& other) {
    PROBE(read, Value(node.is_within(other)));
    PROBE(read, node.address_from(other).text());
    PROBE(read, Value(node.is_key_for(other)));
    PROBE(read, Value(node.is_key_for(other, "drawer")));
    PROBE(read, node.why("take", other).throw_if_error());
    for (const char* compartment : {"inside", "drawer"}) {
        const std::string predicted_error =
            PROBE(read, node.can_move_to(other, compartment).throw_if_error());
        check_invariant(PROBE(change, node.move_to(other, compartment)) == predicted_error,
                        matches_can_invariant);
    }
    PROBE(change, node.clone(other));
    PROBE(change, Node(node.to<Room>().connect("out", make_restricted(other_).to<Room>(), "back")));
    PROBE(door, node.lock(other));
    PROBE(door, node.unlock(other));
    PROBE(go, node.go(other));
    PROBE_DENIED(node.set_alias("mine", other));
    PROBE_DENIED(node.expose(other));
    PROBE_DENIED(node.conceal(other));
    PROBE_DENIED(node.reset_exposure(other));
    if (other_ != model_.viewer) {
        PROBE_DENIED(node.as(other));
    } else if (!involves_invisible_node_) {
        PROBE(read, node.as(other, model_.light));
    }
}

}  // namespace worldtree::test
