worldtree_test(lua worldtree::game worldtree::storage)
target_compile_definitions(lua_tests PRIVATE WORLDTREE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
