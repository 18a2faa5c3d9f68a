worldtree_test(yaml worldtree::content Boost::json)
target_compile_definitions(yaml_tests PRIVATE WORLDTREE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
