# Internal headers are included by their path below src/, or below the root for storage/ and tools/.
set(worldtree_internal_includes ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})

# Settings that every target of the project shares.
function(worldtree_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # The warnings cost about a tenth of an optimised compilation, so a user's build omits them.
  if(CMAKE_COMPILE_WARNING_AS_ERROR OR CMAKE_BUILD_TYPE STREQUAL Debug)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
  else()
    target_compile_options(${target} PRIVATE -pipe)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU) # These are on by default, and each runs an analysis.
      target_compile_options(${target} PRIVATE -Wno-free-nonheap-object -Wno-stringop-overflow
                                               -Wno-stringop-overread)
    endif()
  endif()
  # Fusing a multiply and an add would make a stat's last bit depend on the processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  # `__FILE__` is relative, so that object files do not depend on the path of the checkout.
  target_compile_options(${target} PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
  # Precompiled headers need one code model, and CMake would give executables -fPIE.
  if(CMAKE_POSITION_INDEPENDENT_CODE)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC -fno-semantic-interposition)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # In a unity build, g++ treats each included source file as a header.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
    # When it optimises, g++ falsely reports the storage of an empty std::optional as used.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Wno-maybe-uninitialized>)
    # g++ collects garbage only above this heap size in KiB. The default is at most 128 MiB.
    target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=524288)
  endif()
endfunction()

# worldtree_add_sources(TARGET DIRECTORY) adds the directory's .cpp files as one unity source.
function(worldtree_add_sources target relative_directory)
  get_filename_component(directory ${relative_directory} ABSOLUTE)
  # A new file changes its directory. CONFIGURE_DEPENDS on the glob would print on every build.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${directory})
  file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${directory}/*.cpp)
  # A file that an earlier target of this CMakeLists.txt lists belongs to that target.
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(other_target IN LISTS targets)
    get_target_property(other_sources ${other_target} SOURCES)
    list(REMOVE_ITEM sources ${other_sources})
  endforeach()
  if(NOT sources) # A header-only module.
    file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WORLDTREE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# worldtree_embed_files(TARGET TEMPLATE DIRECTORY) generates a header from TEMPLATE, in which
# `embedded_files` is an initialiser with the name and contents of each file in DIRECTORY.
function(worldtree_embed_files target template relative_directory)
  get_filename_component(directory ${relative_directory} ABSOLUTE)
  file(GLOB paths LIST_DIRECTORIES false ${directory}/[a-z]*[a-z])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${directory} ${paths})
  foreach(path IN LISTS paths)
    cmake_path(GET path FILENAME name)
    file(READ ${path} contents)
    string(APPEND embedded_files "{\"${name}\", R\"file(${contents})file\"},")
  endforeach()
  cmake_path(GET template STEM LAST_ONLY header)
  configure_file(${template} generated/${header} @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# worldtree_precompile_headers(TARGET [HEADER...]) defines a target that precompiles fmt, the common
# standard and Boost headers and the given ones. It has no project header, so it is rarely rebuilt.
function(worldtree_precompile_headers target)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  worldtree_configure(${target})
  target_link_libraries(${target} PRIVATE Boost::headers fmt::fmt)
  target_precompile_headers(
    ${target} PRIVATE <algorithm> <array> <chrono> <deque> <filesystem> <functional> <map> <memory>
    <optional> <random> <ranges> <set> <span> <sstream> <string> <unordered_map> <unordered_set>
    <variant> <vector> <boost/unordered/unordered_flat_map.hpp>
    <boost/unordered/unordered_flat_set.hpp> <fmt/format.h> <fmt/ranges.h> ${ARGN})
endfunction()

# worldtree_reuse_headers(TARGET PCH_TARGET) compiles TARGET with the headers of PCH_TARGET.
function(worldtree_reuse_headers target pch_target)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${pch_target})
  endif()
endfunction()

# worldtree_library(NAME [LOWER_LAYER...]) defines the static library `worldtree::NAME`.
function(worldtree_library name)
  add_library(worldtree_${name} STATIC)
  add_library(worldtree::${name} ALIAS worldtree_${name})
  target_compile_features(worldtree_${name} PUBLIC cxx_std_20)
  set_target_properties(worldtree_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(worldtree_${name}
                             PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  list(TRANSFORM ARGN PREPEND worldtree::)
  target_link_libraries(worldtree_${name} PUBLIC ${ARGN} PRIVATE Boost::headers fmt::fmt)
endfunction()

# Sets `output` to the target of the module in `directory`: src/core/tree is worldtree_core_tree.
function(worldtree_get_module_target output directory)
  string(REGEX REPLACE "^src/" "" name ${directory})
  string(REPLACE / _ name ${name})
  set(${output} worldtree_${name} PARENT_SCOPE)
endfunction()

# worldtree_module(LAYER DIRECTORY [COLD] [USES directory...] [LIBRARIES target...]) compiles a
# directory into `worldtree_LAYER`. It may include the internal headers of the modules that it USES,
# directly or transitively, and of no others: tests/layout checks the includes against this graph.
# A COLD module accounts for little run time, so an optimised build compiles it at -O1.
function(worldtree_module layer directory)
  cmake_parse_arguments(PARSE_ARGV 2 arg COLD "" "USES;LIBRARIES")
  worldtree_get_module_target(target ${directory})
  add_library(${target} OBJECT)
  worldtree_configure(${target})
  worldtree_add_sources(${target} ${PROJECT_SOURCE_DIR}/${directory})
  if(arg_COLD AND TARGET worldtree_cold_pch)
    target_compile_options(${target} PRIVATE -O1)
    worldtree_reuse_headers(${target} worldtree_cold_pch)
  else()
    worldtree_reuse_headers(${target} worldtree_pch)
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${worldtree_internal_includes})
  target_link_libraries(${target} PUBLIC Boost::headers ${arg_LIBRARIES})

  set(visible_modules ${directory} src/utilities)
  foreach(used_directory IN LISTS arg_USES)
    worldtree_get_module_target(used_target ${used_directory})
    target_link_libraries(${target} PUBLIC ${used_target})
    get_property(visible_to_used TARGET ${used_target} PROPERTY WORLDTREE_VISIBLE_MODULES)
    list(APPEND visible_modules ${visible_to_used})
  endforeach()
  list(REMOVE_DUPLICATES visible_modules)
  set_property(TARGET ${target} PROPERTY WORLDTREE_VISIBLE_MODULES ${visible_modules})
  list(JOIN visible_modules " " graph_line)
  set_property(GLOBAL APPEND PROPERTY WORLDTREE_MODULE_GRAPH ${graph_line})

  target_sources(worldtree_${layer} PRIVATE $<TARGET_OBJECTS:${target}>)
  target_link_libraries(worldtree_${layer} PRIVATE ${arg_LIBRARIES})
endfunction()

# worldtree_test_library(TARGET SOURCE...) defines fixtures that several test programs link.
function(worldtree_test_library target)
  add_library(${target} STATIC ${ARGN})
  worldtree_configure(${target})
  worldtree_reuse_headers(${target} worldtree_test_pch)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WORLDTREE_UNITY_BUILD})
endfunction()

# worldtree_test(NAME [LIBRARY...]) defines the program `NAME_tests` from the current directory.
function(worldtree_test name)
  add_executable(${name}_tests)
  worldtree_configure(${name}_tests)
  worldtree_add_sources(${name}_tests .)
  worldtree_reuse_headers(${name}_tests worldtree_test_pch)
  target_link_libraries(${name}_tests PRIVATE worldtree_test_support ${ARGN})
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: " PROPERTIES SKIP_REGULAR_EXPRESSION
                                                             "SKIPPED: ")
endfunction()
