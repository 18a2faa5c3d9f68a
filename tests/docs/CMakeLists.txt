add_test(NAME "docs: every C++ block is an excerpt of an example"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_excerpts ${PROJECT_SOURCE_DIR})

add_test(NAME "docs: a block that is in no example is reported"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_excerpts ${CMAKE_CURRENT_SOURCE_DIR}/outdated)
set_tests_properties("docs: a block that is in no example is reported"
                     PROPERTIES PASS_REGULAR_EXPRESSION "^README.md:11: [^\n]*\n1 of 2 ")
