#include <iostream>
#include <worldtree/store.hpp>
#include <worldtree/worldtree.hpp>

int main() {
    using namespace worldtree;
    const Tree tree;
    const Area village = tree.root().add<Realm>("Midgard").add<World>("Earth").add<Area>("Village");
    village.add<Room>("Cellar").add<Item>("lamp");

    Store::create("game.db", IfExists::replace).save(tree);
    std::cout << Store::read("game.db").at(":0:0:0:0:0").name() << '\n';
}
