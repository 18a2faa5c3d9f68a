# The script `check` builds the game as a user would. Here it is only compiled, to keep it current.
add_library(worldtree_packaging_game OBJECT game/main.cpp)
worldtree_configure(worldtree_packaging_game)
target_link_libraries(worldtree_packaging_game PRIVATE worldtree::core)
