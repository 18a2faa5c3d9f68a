#include "generator/room_populator.hpp"

#include <string>
#include <utility>

#include "worldtree/modifier.hpp"

namespace worldtree::generator {

RoomPopulator::RoomPopulator(Tree& tree, RandomGenerator& random)
    : random_(&random),
      weapons_(define_category(tree, Kind::item, "weapon", "damage",
                               {{"dagger", 3}, {"club", 4}, {"spear", 6}, {"sword", 8}, {"axe", 9}},
                               {"ancient", "battered", "dwarven", "heavy", "plain", "rusty"})),
      armour_(define_category(tree, Kind::item, "armour", "defence",
                              {{"cloak", 1}, {"helmet", 2}, {"jerkin", 3}, {"hauberk", 5}},
                              {"black", "elven", "fine", "muddy", "old", "sturdy"})),
      goods_(define_category(
          tree, Kind::item, "goods", "price",
          {{"spoon", 1},
           {"candle", 2},
           {"bottle", 3},
           {"comb", 4},
           {"bell", 8},
           {"flute", 12},
           {"book", 15},
           {"mirror", 25},
           {"goblet", 40},
           {"ring", 90}},
          {"blue", "curious", "dusty", "gilded", "old", "painted", "plain", "small"})),
      bags_(define_category(tree, Kind::container, "bag", "capacity",
                            {{"pouch", 6}, {"satchel", 10}, {"sack", 12}},
                            {"canvas", "leather", "linen", "patched", "velvet"})),
      chests_(define_category(tree, Kind::container, "furniture", "capacity",
                              {{"barrel", 20}, {"chest", 30}, {"crate", 30}, {"cupboard", 40}},
                              {"iron-bound", "oak", "pine", "rotting", "sturdy"})),
      creatures_(define_category(tree, Kind::actor, "creature", "stats/attack",
                                 {{"pedlar", 2},
                                  {"monk", 3},
                                  {"goblin", 4},
                                  {"bandit", 6},
                                  {"guard", 8},
                                  {"knight", 12},
                                  {"troll", 15}},
                                 {"burly", "grim", "old", "one-eyed", "sleepy", "wary", "young"})) {
    for (const NamedPrototype& weapon : weapons_.prototypes) {
        weapon.prototype.set_modifiers("edge", {{.stat = "stats/attack",
                                                 .value = weapon.prototype.integer("damage"),
                                                 .reach = Reach::wearer,
                                                 .compartments = {"held"}}});
    }
    for (const NamedPrototype& armour : armour_.prototypes) {
        armour.prototype.set_modifiers("cover", {{.stat = "stats/defence",
                                                  .value = armour.prototype.integer("defence"),
                                                  .reach = Reach::wearer}});
    }
    for (const NamedPrototype& chest : chests_.prototypes) {
        chest.prototype.set("closed", false);
    }
    for (const NamedPrototype& creature : creatures_.prototypes) {
        creature.prototype.set("stats/defence", 1);
    }
}

RoomPopulator::PrototypeCategory RoomPopulator::define_category(
    Tree& tree, Kind kind, std::string_view tag, std::string_view stat_path,
    const std::vector<NounDefinition>& nouns, std::vector<std::string_view> adjectives) {
    PrototypeCategory category{.prototypes = {}, .adjectives = std::move(adjectives)};
    for (const NounDefinition& noun : nouns) {
        const Prototype prototype = tree.define_prototype(noun.name, kind);
        prototype.add_tag(tag);
        prototype.set(stat_path, noun.stat_value);
        category.prototypes.push_back({prototype, noun.name});
    }
    return category;
}

void RoomPopulator::populate_room(const Node& room, std::size_t count) {
    remaining_count_ = count;
    while (remaining_count_ > 0) {
        if (random_->draw_one_in(6)) {
            add_creature(room);
        } else if (random_->draw_one_in(4)) {
            add_chest(room);
        } else {
            add_items(room, 1);
        }
    }
}

void RoomPopulator::add_creature(const Node& room) {
    if (const std::optional<Node> creature = spawn_random_instance(creatures_, room)) {
        const std::size_t level = random_->generate_integer(1, 20);
        creature->set("level", level);
        creature->set("stats/health", 10 * level);
        spawn_random_instance(weapons_, *creature, "held");
        if (random_->draw_one_in(2)) {
            spawn_random_instance(armour_, *creature, "worn");
        }
        add_items(*creature, random_->generate_integer(0, 2));
    }
}

void RoomPopulator::add_chest(const Node& room) {
    if (const std::optional<Node> chest = spawn_random_instance(chests_, room)) {
        add_items(*chest, random_->generate_integer(1, 5));
        if (random_->draw_one_in(2)) {
            chest->set("closed", true);
        }
    }
}

void RoomPopulator::add_items(const Node& owner, std::size_t count) {
    for (; count > 0; --count) {
        // Each item is nested in a random number of bags, usually none.
        Node parent = owner;
        while (random_->draw_one_in(6)) {
            parent = spawn_random_instance(bags_, parent).value_or(parent);
        }
        if (random_->draw_one_in(4)) {
            spawn_random_instance(random_->draw_one_in(2) ? weapons_ : armour_, parent);
        } else {
            spawn_random_instance(goods_, parent);
        }
    }
}

std::optional<Node> RoomPopulator::spawn_random_instance(const PrototypeCategory& category,
                                                         const Node& parent,
                                                         std::string_view compartment) {
    if (remaining_count_ == 0) {
        return std::nullopt;
    }
    --remaining_count_;
    const NamedPrototype& choice = random_->pick_element(category.prototypes);
    std::string name(random_->pick_element(category.adjectives));
    name += ' ';
    name += choice.noun;
    const Node instance = parent.spawn(choice.prototype, compartment);
    instance.rename(name);
    return instance;
}

}  // namespace worldtree::generator
