#pragma once

#include <string>

#include "generator/random_generator.hpp"
#include "worldtree/kind.hpp"

namespace worldtree::generator {

/// A name for a realm, world, area or room, such as "Ravenford Manor" or "Mossy Cellar".
std::string generate_location_name(Kind kind, RandomGenerator& random);

}  // namespace worldtree::generator
