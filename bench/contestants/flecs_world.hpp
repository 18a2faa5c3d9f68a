#pragma once

#include <flecs.h>

namespace worldtree::bench {

/// A world with only the reflection addon, which JSON needs. The default world's pipeline query
/// observes every change of parent, so that moving a subtree would notify each of its descendants.
inline flecs::world create_world_without_pipeline() {
    flecs::world world(ecs_mini());
    world.make_owner();
    ecs_import_c(world, FlecsMetaImport, "FlecsMeta");
    world.init_builtin_components();
    return world;
}

}  // namespace worldtree::bench
