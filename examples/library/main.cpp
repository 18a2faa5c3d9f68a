// The examples of docs/library.md.

#include <iostream>
#include <worldtree/store.hpp>
#include <worldtree/worldtree.hpp>

using namespace worldtree;

namespace {

void build_village(const Tree& tree) {
    const World world = tree.root().add<Realm>("Midgard").add<World>("Earth");
    const Area village = world.add<Area>("Village");
    const Room square = village.add<Room>("Square");
    const Room smithy = village.add<Room>("Smithy");
    square.connect("north", smithy, "south");
    smithy.set_label("smithy");

    world.set("weather", "rain");
    const Actor smith = smithy.add<Actor>("smith");
    smith.set_label("smith");
    smith.set("gold", 10);
    smith.set("home", smithy);
    smith.add_tag("merchant");
    std::cout << smith.inherited("weather").value_or("fair").as_text() << '\n';  // rain
}

void print_relative_address(const Tree& tree) {
    const Node smithy = tree.at("@smithy");
    const Node way_out = smithy.children({.kind = Kind::exit})[0];
    const Node coin = way_out.add<Item>("coin");
    std::cout << coin.address_from(tree.at("@smith")) << '\n';  // r:0:0
    coin.move_to(smithy);
}

void spawn_swords(Tree& tree) {
    const Prototype sword = tree.define_prototype("sword");
    sword.set_instance_name("iron sword");
    sword.set("damage", 5);

    const Node fine = tree.at("@smithy").spawn(sword);
    const Node plain = tree.at("@smithy").spawn(sword);
    fine.set("damage", 8);
    std::cout << fine.integer("damage") << ' ' << plain.integer("damage") << '\n';  // 8 5
}

void run_and_undo_trade(Tree& tree) {
    const Node smith = tree.at("@smith");
    const Subscription subscription = smith.listen([](const std::vector<Change>& changes) {
        for (const Change& change : changes) {
            std::cout << change.name << " changed from " << change.value << '\n';
        }
    });
    tree.set_undo_limit(100);
    tree.transact([&] {
        smith.set("gold", smith.integer("gold") - 3);
        tree.at("@smithy").set("takings", 3);
    });
    tree.undo();
    std::cout << smith.integer("gold") << '\n';  // 10
}

void save_and_reload(const Tree& made) {
    Store::create("smithy.db", IfExists::replace).save(made);

    Store store = Store::open("smithy.db");
    const Tree tree = store.load();
    for (const Node thing : tree.query("name = coin")) {
        std::cout << thing.name() << '\n';
        thing.destroy();
    }
    store.save(tree);
}

}  // namespace

int main() {
    Tree tree;
    build_village(tree);
    print_relative_address(tree);
    spawn_swords(tree);
    run_and_undo_trade(tree);
    save_and_reload(tree);
}
