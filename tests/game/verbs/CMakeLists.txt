worldtree_test(verbs worldtree::game)
target_compile_definitions(verbs_tests PRIVATE WORLDTREE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
