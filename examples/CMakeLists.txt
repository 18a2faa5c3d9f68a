# worldtree_example(NAME EXPECTS regex) builds NAME/main.cpp, and tests that it prints a match.
function(worldtree_example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPECTS" "")
  add_executable(${name}_example ${name}/main.cpp)
  worldtree_configure(${name}_example)
  target_link_libraries(${name}_example PRIVATE worldtree::storage)
  add_test(NAME "example: ${name}" COMMAND ${name}_example)
  set_tests_properties("example: ${name}" PROPERTIES PASS_REGULAR_EXPRESSION "${arg_EXPECTS}")
endfunction()

worldtree_example(hello EXPECTS "^15\n:0:0:0:0:0:0\n1\n$")
worldtree_example(library EXPECTS "^rain\nr:0:0\n8 5\n.*gold changed from 10\n.*10\ncoin\n$")
worldtree_example(equipment EXPECTS "attack 18, health 30.*home again: attack 10, health 18")
worldtree_example(idle EXPECTS "gold rush: 1320 coins.*night away: 316800 coins")
