worldtree_test(cli worldtree::content worldtree::storage Boost::json)
target_compile_definitions(cli_tests PRIVATE WORLDTREE_PROGRAM="$<TARGET_FILE:worldtree_program>"
                                             WORLDTREE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(cli_tests worldtree_program)
