// Applies random changes to a tree and to a naive model, and checks that they stay equal.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "component_fixture.hpp"
#include "support/property.hpp"
#include "worldtree/store.hpp"

using namespace worldtree;

namespace {

struct ModelNode {
    Kind kind = Kind::root;
    std::string name{};
    std::optional<Uuid> parent{};  ///< Empty for the root and for roots of parked subtrees.
    ChildId id = 0;
    std::string compartment = "inside";
    std::string label{};
    std::map<std::string, Value> properties{};
    std::set<std::string> tags{};
    bool has_prototype = false;
};

/// The whole world as one copyable value, so rollback and undo are assignments.
struct TreeModel {
    Uuid root;
    std::map<Uuid, ModelNode> nodes;
    std::map<std::string, Value> prototype_properties;

    /// The own or inherited value, or none.
    [[nodiscard]] Value get_value(const Uuid& uuid, const std::string& path) const {
        const ModelNode& node = nodes.at(uuid);
        if (node.properties.contains(path)) {
            return node.properties.at(path);
        }
        return node.has_prototype && prototype_properties.contains(path)
                   ? prototype_properties.at(path)
                   : Value();
    }
    [[nodiscard]] bool has_health(const Uuid& uuid) const {
        return nodes.contains(uuid) && !get_value(uuid, "stats/hp").is_none() &&
               !get_value(uuid, "stats/max_hp").is_none();
    }

    [[nodiscard]] std::map<ChildId, Uuid> get_children(const Uuid& parent) const {
        std::map<ChildId, Uuid> children;
        for (const auto& [uuid, node] : nodes) {
            if (node.parent == parent) {
                children[node.id] = uuid;
            }
        }
        return children;
    }
    [[nodiscard]] std::vector<Uuid> collect_subtree(const Uuid& subtree_root) const {
        std::vector<Uuid> subtree_uuids{subtree_root};
        for (const auto& [id, child] : get_children(subtree_root)) {
            std::ranges::copy(collect_subtree(child), std::back_inserter(subtree_uuids));
        }
        return subtree_uuids;
    }
    [[nodiscard]] ChildId find_free_id(const Uuid& parent) const {
        ChildId id = 0;
        for (const auto siblings = get_children(parent); siblings.contains(id);) {
            ++id;
        }
        return id;
    }
    [[nodiscard]] std::optional<std::string> format_address(const Uuid& uuid) const {
        const ModelNode& node = nodes.at(uuid);
        if (!node.parent) {
            return uuid == root ? std::optional<std::string>(":") : std::nullopt;
        }
        const auto parent_address = format_address(*node.parent);
        return parent_address
                   ? std::optional(fmt::format(
                         "{}:{:x}", *parent_address == ":" ? "" : *parent_address, node.id))
                   : parent_address;
    }
};

bool is_valid_nesting(Kind parent, Kind child) {
    const std::map<Kind, Kind> required_parents{{Kind::realm, Kind::root},
                                                {Kind::world, Kind::realm},
                                                {Kind::area, Kind::world},
                                                {Kind::room, Kind::area}};
    if (required_parents.contains(child)) {
        return required_parents.at(child) == parent;
    }
    return child != Kind::root && parent != Kind::root &&
           (parent == Kind::room || !required_parents.contains(parent));
}

struct RandomStep {
    unsigned action, subject_selector, other_selector, variant_selector;
};

class ModelCheckFixture {
public:
    explicit ModelCheckFixture(std::vector<RandomStep> steps) : steps_(std::move(steps)) {
        model_.root = tree_.root().uuid();
        model_.nodes[model_.root] = {};
        Uuid parent = model_.root;
        for (const Kind kind : {Kind::realm, Kind::world, Kind::area, Kind::room, Kind::actor}) {
            parent = add_node(parent, kind, "inside").value();
        }
        tree_.define_prototype("creature");
        prepare_tree();
        store_->save(tree_);
    }

    void run_steps() {
        while (next_step_index_ < steps_.size()) {
            const TreeModel old_model = model_;
            commit_count_ = 0;
            run_step(0);
            if (commit_count_ > 0) {
                history_.push_back(old_model);
                history_.erase(history_.begin(),
                               history_.end() - std::min(std::ssize(history_), undo_limit));
            }
            if (next_step_index_ % 2 ==
                0) {  // Reading writes dirty fields back, so some steps do not.
                compare_with_model(tree_);
            }
        }
        reload_tree();
        compare_with_model(tree_);
        check_relative_addresses();
    }

private:
    static constexpr std::ptrdiff_t undo_limit = 4;
    struct ModelRollback {};

    void run_step(int depth) {
        const auto [action, subject_selector, other_selector, variant_selector] =
            steps_[next_step_index_++];
        const Uuid subject = pick_uuid(subject_selector);
        const Uuid other = pick_uuid(other_selector);
        const std::string compartment =
            std::array{"inside", "on", "worn.head"}[variant_selector % 3];
        switch (action % 30) {
            case 0:
            case 1:
            case 2:
            case 3:
            case 4: {
                const Kind child_kind =
                    std::min(static_cast<Kind>(static_cast<int>(model_.nodes[subject].kind) + 1),
                             Kind::item);
                add_node(subject,
                         variant_selector % 2 == 0 ? child_kind
                                                   : all_kinds[other_selector % all_kinds.size()],
                         compartment);
                break;
            }
            case 5:
            case 6:
            case 7:
                return move_node(subject, other, compartment);
            case 8:
            case 9:
                return set_property(subject, other, variant_selector);
            case 10:
                return change_metadata(subject, other_selector, variant_selector);
            case 11:
                return clone_subtree(subject, other, compartment);
            case 12:
                return destroy_subtree(subject);
            case 13:
                return park_subtree(subject);
            case 14:
            case 15:
                return run_transaction(depth, subject_selector % 6, other_selector % 2 == 0);
            case 16:
            case 17:
                return depth == 0 ? undo_commit() : void();
            case 18:
                return depth == 0 ? save_and_compare() : void();
            case 20:
            case 21:
            case 22:
            case 23:
            case 24:
                return set_field(subject, other, variant_selector);
            case 25:
            case 26:
                return change_inheritance(subject, other, variant_selector);
            case 27:
            case 28:
            case 29:
                return run_pass(depth, subject_selector % 3, other_selector % 3 == 0,
                                variant_selector % 4 == 0);
            default:
                return depth == 0 && subject_selector % 4 == 0 ? reload_tree() : void();
        }
    }

    /// Picks by creation order, so that a seed reproduces a run although UUIDs are random.
    [[nodiscard]] Uuid pick_uuid(unsigned number) const {
        std::vector<Uuid> live_uuids;
        std::ranges::copy_if(created_uuids_, std::back_inserter(live_uuids),
                             [&](const Uuid& uuid) { return model_.nodes.contains(uuid); });
        live_uuids.push_back(model_.root);
        return live_uuids[number % live_uuids.size()];
    }
    [[nodiscard]] Node find_node(const Uuid& uuid) const { return tree_.find(uuid).value(); }

    /// Runs `change`, which must throw if and only if `is_allowed` is false.
    bool try_change(bool is_allowed, const std::function<void()>& change) {
        RC_ASSERT(test::capture_outcome(change).code.has_value() == !is_allowed);
        commit_count_ += is_allowed ? 1 : 0;
        return is_allowed;
    }
    void track_node(const Node& created_node) {
        RC_ASSERT(std::ranges::count(created_uuids_, created_node.uuid()) == 0);
        created_uuids_.push_back(created_node.uuid());
        handles_.emplace(created_node.uuid(), created_node);
    }

    std::optional<Uuid> add_node(const Uuid& parent, Kind kind, const std::string& compartment) {
        const std::string name = fmt::format("thing {}", created_uuids_.size() % 7);
        if (!try_change(is_valid_nesting(model_.nodes[parent].kind, kind),
                        [&] { track_node(find_node(parent).add(kind, name, compartment)); })) {
            return std::nullopt;
        }
        const ChildId id = model_.find_free_id(parent);
        model_.nodes[created_uuids_.back()] = {kind, name, parent, id, compartment};
        return created_uuids_.back();
    }

    void move_node(const Uuid& uuid, const Uuid& parent, const std::string& compartment) {
        ModelNode& moved_node = model_.nodes[uuid];
        const bool is_allowed = is_valid_nesting(model_.nodes[parent].kind, moved_node.kind) &&
                                std::ranges::count(model_.collect_subtree(uuid), parent) == 0;
        if (try_change(is_allowed,
                       [&] { find_node(uuid).move_to(find_node(parent), compartment); })) {
            moved_node.id =
                moved_node.parent == parent ? moved_node.id : model_.find_free_id(parent);
            moved_node.parent = parent;
            moved_node.compartment = compartment;
        }
    }

    void set_property(const Uuid& uuid, const Uuid& other, unsigned choice) {
        const std::array<Value, 5> values{choice, 0.1 * choice, "text", Link{other},
                                          Value::List{true, Link{other}}};
        const std::string path = fmt::format("p/{}", choice % 7);
        auto& properties = model_.nodes[uuid].properties;
        if (choice % 3 == 0 && properties.erase(path) > 0) {
            try_change(true, [&] { find_node(uuid).erase(path); });
        } else {
            try_change(true,
                       [&] { find_node(uuid).set(path, properties[path] = values[choice % 5]); });
        }
    }

    void change_metadata(const Uuid& uuid, unsigned selector, unsigned choice) {
        ModelNode& model_node = model_.nodes[uuid];
        const std::string identifier = fmt::format("w{}", choice % 4);
        const auto has_same_label = [&](const auto& entry) {
            return entry.first != uuid && entry.second.label == identifier;
        };
        if (selector % 3 == 0) {
            try_change(true, [&] { find_node(uuid).rename(model_node.name = identifier); });
        } else if (selector % 3 == 1 && model_node.tags.insert(identifier).second) {
            try_change(true, [&] { find_node(uuid).add_tag(identifier); });
        } else if (selector % 3 == 1) {
            model_node.tags.erase(identifier);
            try_change(true, [&] { find_node(uuid).remove_tag(identifier); });
        } else if (try_change(std::ranges::none_of(model_.nodes, has_same_label),
                              [&] { find_node(uuid).set_label(identifier); })) {
            model_node.label = identifier;
        }
    }

    static Value remap_links(const Value& value, const std::map<Uuid, Uuid>& copy_by_original) {
        if (value.is_list()) {
            return Value::List{value.as_list()[0],
                               remap_links(value.as_list()[1], copy_by_original)};
        }
        return value.is_link() && copy_by_original.contains(value.as_link().target)
                   ? Link{copy_by_original.at(value.as_link().target)}
                   : value;
    }

    void clone_subtree(const Uuid& subtree_root, const Uuid& parent,
                       const std::string& compartment) {
        const std::vector<Uuid> original_uuids = model_.collect_subtree(subtree_root);
        const std::size_t first_copy_index = created_uuids_.size();
        const auto make_copy = [&] {
            const Node copy = find_node(subtree_root).clone(find_node(parent), compartment);
            track_node(copy);
            std::ranges::for_each(copy.descendants(),
                                  [&](const Node& descendant) { track_node(descendant); });
        };
        if (model_.nodes.size() > 60 ||
            !try_change(
                is_valid_nesting(model_.nodes[parent].kind, model_.nodes[subtree_root].kind),
                make_copy)) {
            return;
        }
        RC_ASSERT(created_uuids_.size() - first_copy_index == original_uuids.size());
        std::map<Uuid, Uuid> copy_by_original;
        for (std::size_t index = 0; index < original_uuids.size(); ++index) {
            copy_by_original[original_uuids[index]] = created_uuids_[first_copy_index + index];
        }
        const ChildId id = model_.find_free_id(parent);
        for (const auto& [original, uuid] : copy_by_original) {
            ModelNode copy = model_.nodes[original];
            copy.label = "";
            for (auto& [path, value] : copy.properties) {
                value = remap_links(value, copy_by_original);
            }
            if (original == subtree_root) {
                std::tie(copy.parent, copy.id, copy.compartment) =
                    std::tie(parent, id, compartment);
            } else {
                copy.parent = copy_by_original[copy.parent.value()];
            }
            model_.nodes[uuid] = copy;
        }
    }

    void destroy_subtree(const Uuid& subtree_root) {
        // Destroying half of the world or more would leave too few nodes to test.
        if (model_.collect_subtree(subtree_root).size() * 2 < model_.nodes.size() &&
            try_change(subtree_root != model_.root, [&] { find_node(subtree_root).destroy(); })) {
            std::ranges::for_each(model_.collect_subtree(subtree_root),
                                  [&](const Uuid& uuid) { model_.nodes.erase(uuid); });
        }
    }

    void park_subtree(const Uuid& subtree_root) {
        if (model_.nodes[subtree_root].kind >= Kind::room) {
            try_change(true, [&] { find_node(subtree_root).park(); });
            model_.nodes[subtree_root].parent.reset();
            model_.nodes[subtree_root].compartment = "inside";
        }
    }

    void run_transaction(int depth, unsigned step_count, bool should_fail) {
        const TreeModel old_model = model_;
        const int old_commit_count = commit_count_;
        try {
            tree_.transact([&] {
                for (; step_count > 0 && next_step_index_ < steps_.size(); --step_count) {
                    run_step(depth + 1);
                }
                compare_with_model(tree_);
                if (should_fail) {
                    throw ModelRollback();
                }
            });
        } catch (const ModelRollback&) {
            model_ = old_model;
            commit_count_ = old_commit_count;
        }
    }

    void prepare_tree() {
        test::define_health(tree_);
        tree_.define_index("stats/max_hp");
        tree_.set_undo_limit(undo_limit);
        wounded_query_ = tree_.compile_query("stats/hp < stats/max_hp");
        indexed_query_ = tree_.compile_query("stats/max_hp >= 5");
    }

    /// Sets or resets a field or a link of `object`, whose model is `properties`.
    void change_field(const Object& object, std::map<std::string, Value>& properties,
                      const Uuid& other, unsigned choice) {
        const std::string path = std::array{"stats/hp", "stats/max_hp", "guild"}[choice % 3];
        if (choice % 7 == 0 && properties.erase(path) > 0) {
            try_change(true, [&] { object.reset(path); });
            return;
        }
        const Value link = choice % 2 == 0 ? Value(Link{other}) : Value::List{true, Link{other}};
        try_change(true, [&] {
            object.set(path, properties[path] = path == "guild" ? link : Value(choice % 10));
        });
    }

    void set_field(const Uuid& uuid, const Uuid& other, unsigned choice) {
        change_field(find_node(uuid), model_.nodes[uuid].properties, other, choice);
    }

    void change_inheritance(const Uuid& uuid, const Uuid& other, unsigned choice) {
        const std::optional<Prototype> creature = tree_.find_prototype("creature");
        if (choice % 5 < 2) {
            return change_field(*creature, model_.prototype_properties, other, choice);
        }
        const bool has_prototype = model_.nodes[uuid].has_prototype ^= true;
        try_change(true,
                   [&] { find_node(uuid).set_prototype(has_prototype ? creature : std::nullopt); });
    }

    /// Changes `hp` before and after up to `step_count` further steps, which run inside the pass.
    void run_pass(int depth, unsigned step_count, bool is_filtered, bool should_fail) {
        const TreeModel old_model = model_;
        const int old_commit_count = commit_count_;
        const auto increment_hp = [&](const Uuid& uuid, test::Health& health) {
            if (model_.has_health(uuid)) {
                RC_ASSERT(Value(health.hp) == model_.get_value(uuid, "stats/hp"));
                model_.nodes[uuid].properties["stats/hp"] = ++health.hp;
                ++commit_count_;
            }
        };
        const NodeFilter filter{.tag = is_filtered ? std::optional<std::string_view>("w1")
                                                   : std::nullopt};
        try {
            tree_.for_each<test::Health>(filter, [&](const Node& node, test::Health& health) {
                const Uuid uuid = node.uuid();
                RC_ASSERT(
                    (old_model.has_health(uuid) && model_.has_health(uuid) && !node.is_parked()));
                increment_hp(uuid, health);
                if (step_count > 0 && next_step_index_ < steps_.size()) {
                    --step_count;
                    run_step(depth + 1);
                    increment_hp(uuid, health);
                } else if (should_fail) {
                    throw ModelRollback();
                }
            });
        } catch (const ModelRollback&) {
            model_ = old_model;
            commit_count_ = old_commit_count;
        }
    }

    void compare_components_with_model() const {
        std::vector<std::pair<Uuid, Value>> expected_items;
        std::vector<Uuid> creation_order{model_.root};
        std::ranges::copy(created_uuids_, std::back_inserter(creation_order));
        for (const Uuid& uuid : creation_order) {
            if (model_.has_health(uuid) && model_.format_address(uuid)) {
                expected_items.emplace_back(uuid, model_.get_value(uuid, "stats/hp"));
            }
        }
        std::vector<std::pair<Uuid, Value>> items;
        tree_.for_each<const test::Health>([&](const Node& node, const test::Health& health) {
            items.emplace_back(node.uuid(), health.hp);
        });
        RC_ASSERT(items == expected_items);

        std::map<Uuid, std::vector<Node>> members;
        for (const Uuid& uuid : creation_order) {
            if (const Value guild =
                    model_.nodes.contains(uuid) ? model_.get_value(uuid, "guild") : Value();
                !guild.is_none()) {
                members[(guild.is_list() ? guild.as_list()[1] : guild).as_link().target].push_back(
                    find_node(uuid));
            }
        }
        for (const auto& [uuid, expected] : model_.nodes) {
            RC_ASSERT(find_node(uuid).find_backlinks("guild").to_vector() == members[uuid]);
            RC_ASSERT(find_node(uuid).has_component<test::Health>() == model_.has_health(uuid));
        }
    }

    void compare_queries_with_model() const {
        std::vector<Node> wounded;
        std::vector<Node> sturdy;
        for (const Uuid& uuid : model_.collect_subtree(model_.root)) {
            const Value max_hp =
                uuid != model_.root ? model_.get_value(uuid, "stats/max_hp") : Value();
            if (compare(model_.get_value(uuid, "stats/hp"), Compare::lt, max_hp).value_or(false)) {
                wounded.push_back(find_node(uuid));
            }
            if (compare(max_hp, Compare::ge, 5).value_or(false)) {
                sturdy.push_back(find_node(uuid));
            }
        }
        RC_ASSERT(wounded_query_->list_nodes().to_vector() == wounded);
        RC_ASSERT(indexed_query_->list_nodes().to_vector() == sturdy);
    }

    void undo_commit() {
        RC_ASSERT(tree_.undo() == !history_.empty());
        if (!history_.empty()) {
            model_ = history_.back();
            history_.pop_back();
        }
    }

    void save_and_compare() {
        store_->save(tree_);
        compare_with_model(Store::read(directory_ / "world.db"));
    }

    void reload_tree() {
        store_->save(tree_);
        store_.reset();
        store_ = Store::open(directory_ / "world.db");
        wounded_query_.reset();
        indexed_query_.reset();
        tree_ = store_->load();
        prepare_tree();
        history_.clear();
        handles_.clear();
        for (const auto& [uuid, expected] : model_.nodes) {
            handles_.emplace(uuid, find_node(uuid));
        }
    }

    void compare_with_model(const Tree& tree) const {
        if (&tree == &tree_) {
            compare_components_with_model();
            compare_queries_with_model();
        }
        RC_ASSERT(tree.size() + 1 == model_.nodes.size());
        for (const Uuid& uuid : created_uuids_) {
            RC_ASSERT(tree.find(uuid).has_value() == model_.nodes.contains(uuid));
        }
        for (const auto& [uuid, handle] : handles_) {
            RC_ASSERT(handle.exists() == model_.nodes.contains(uuid));
            RC_ASSERT((!handle.exists() || handle.uuid() == uuid));
        }
        for (const auto& [uuid, expected] : model_.nodes) {
            compare_with_model(tree, tree.find(uuid).value(), expected);
        }
        std::vector<Node> tagged_nodes;
        for (const Uuid& uuid : model_.collect_subtree(model_.root)) {
            if (uuid != model_.root && model_.nodes.at(uuid).tags.contains("w1")) {
                tagged_nodes.push_back(tree.find(uuid).value());
            }
        }
        RC_ASSERT(tree.query("tag w1").to_vector() == tagged_nodes);
    }

    void compare_with_model(const Tree& tree, const Node& actual, const ModelNode& expected) const {
        Overrides expected_overrides{.name = expected.name,
                                     .tags = {expected.tags.begin(), expected.tags.end()}};
        for (const auto& [path, value] : expected.properties) {
            expected_overrides.properties.push_back({path, value});
        }
        std::vector<Node> children;
        for (const auto& [id, child] : model_.get_children(actual.uuid())) {
            children.push_back(tree.find(child).value());
        }
        const std::optional<std::string> address = model_.format_address(actual.uuid());

        RC_ASSERT(actual.kind() == expected.kind);
        RC_ASSERT(actual.overrides() == expected_overrides);
        RC_ASSERT(actual.compartment() == expected.compartment);
        RC_ASSERT(actual.children().to_vector() == children);
        RC_ASSERT(actual.label().value_or("") == expected.label);
        RC_ASSERT((expected.label.empty() || tree.at("@" + expected.label) == actual));
        RC_ASSERT(actual.is_parked() == !address);
        RC_ASSERT(
            (!address || (actual.address().text() == *address && tree.at(*address) == actual)));
    }

    void check_relative_addresses() const {
        const std::vector<Uuid> attached_uuids = model_.collect_subtree(model_.root);
        for (const Uuid& origin : attached_uuids) {
            for (const Uuid& target : attached_uuids) {
                const Address relative = find_node(target).address_from(find_node(origin));
                RC_ASSERT(find_node(origin).find(relative.text()) == find_node(target));
                RC_ASSERT(relative == Address::relative(find_node(origin).address(),
                                                        find_node(target).address()));
            }
        }
    }

    std::vector<RandomStep> steps_;
    std::size_t next_step_index_ = 0;
    test::TemporaryDirectory directory_;
    std::optional<Store> store_ = Store::create(directory_ / "world.db");
    Tree tree_;
    std::optional<Query> wounded_query_;
    std::optional<Query> indexed_query_;
    TreeModel model_;
    std::vector<TreeModel> history_;
    int commit_count_ = 0;
    std::vector<Uuid> created_uuids_;
    std::map<Uuid, Node> handles_;
};

}  // namespace

TEST_CASE("a tree always equals a naive model of it") {
    const auto property = [] {
        const auto numbers =
            *rc::gen::scale(8, rc::gen::container<std::vector<unsigned>>(
                                   rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, 840U))));
        std::vector<RandomStep> steps;
        for (std::size_t index = 0; index + 4 <= numbers.size(); index += 4) {
            steps.push_back(
                {numbers[index], numbers[index + 1], numbers[index + 2], numbers[index + 3]});
        }
        ModelCheckFixture(steps).run_steps();
    };
    test::check_property(60, property);
}
