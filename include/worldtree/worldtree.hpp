#pragma once

// All of `worldtree::core`. Saving is in `store.hpp`.

#include "worldtree/behavior.hpp"
#include "worldtree/effect.hpp"
#include "worldtree/error.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/migration.hpp"
#include "worldtree/modifier.hpp"
#include "worldtree/modifier_registry.hpp"
#include "worldtree/observers.hpp"
#include "worldtree/query.hpp"
#include "worldtree/receipt.hpp"
#include "worldtree/stat_report.hpp"
#include "worldtree/text.hpp"
#include "worldtree/tree.hpp"
