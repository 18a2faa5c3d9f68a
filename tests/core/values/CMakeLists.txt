worldtree_test(values)
target_compile_definitions(values_tests PRIVATE WORLDTREE_VECTORS="${PROJECT_SOURCE_DIR}/tests/vectors")
