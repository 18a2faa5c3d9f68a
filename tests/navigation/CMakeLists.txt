worldtree_test(navigation worldtree::content)
target_compile_definitions(navigation_tests PRIVATE WORLDTREE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
