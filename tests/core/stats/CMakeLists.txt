worldtree_test(stats worldtree::storage Boost::json rapidcheck)
target_compile_definitions(stats_tests
                           PRIVATE WORLDTREE_VECTORS="${PROJECT_SOURCE_DIR}/tests/vectors")
