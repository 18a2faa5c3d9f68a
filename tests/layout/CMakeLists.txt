# Each public header compiles alone: the build makes a source that includes nothing else.
file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_library(worldtree_headers_alone OBJECT)
# The result is the same in every configuration, so one of them checks it.
set_target_properties(worldtree_headers_alone PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<CONFIG:Release>>)
worldtree_configure(worldtree_headers_alone)
target_include_directories(worldtree_headers_alone PRIVATE ${PROJECT_SOURCE_DIR}/include)
foreach(header IN LISTS headers)
  # A new header changes its directory. Globbing anew on each build would make `tools/run` noisy.
  cmake_path(GET header PARENT_PATH directory)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
                                         ${PROJECT_SOURCE_DIR}/include/${directory})
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(worldtree_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()

get_property(module_graph GLOBAL PROPERTY WORLDTREE_MODULE_GRAPH)
list(JOIN module_graph "\n" module_graph)
file(CONFIGURE OUTPUT module_graph.txt CONTENT "${module_graph}\n")
add_test(NAME "layout: each module includes only the modules that it uses"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_layers ${PROJECT_SOURCE_DIR}
                 ${CMAKE_CURRENT_BINARY_DIR}/module_graph.txt)
