#pragma once

// An account's role is declared with the game, which enforces what each role may change.
#include "worldtree/game/role.hpp"  // IWYU pragma: export
