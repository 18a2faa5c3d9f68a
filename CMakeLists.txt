cmake_minimum_required(VERSION 3.25)
project(
  worldtree
  VERSION 0.1.0
  DESCRIPTION "A framework for game worlds: one tree, guarded access, stat modifiers, safe saves"
  LANGUAGES CXX)

include(CMakeDependentOption)
option(WORLDTREE_CONTENT "Build worldtree::content, which needs libyaml" ON)
cmake_dependent_option(WORLDTREE_GAME "Build worldtree::game, which needs Lua" ON WORLDTREE_CONTENT
                       OFF)
cmake_dependent_option(WORLDTREE_NET "Build worldtree::net, which needs OpenSSL, libsodium and libtelnet"
                       ON WORLDTREE_GAME OFF)
cmake_dependent_option(WORLDTREE_PROGRAM "Build the worldtree program" ${PROJECT_IS_TOP_LEVEL}
                       WORLDTREE_NET OFF)
option(WORLDTREE_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(WORLDTREE_BENCHMARKS "Build the benchmarks" OFF WORLDTREE_NET OFF)
option(WORLDTREE_UNITY_BUILD "Compile each directory as one translation unit" ON)
option(WORLDTREE_INSTALL "Install the libraries and the program" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

include(cmake/targets.cmake)

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(fmt CONFIG REQUIRED)

worldtree_precompile_headers(worldtree_pch)
if(WORLDTREE_CONTENT AND CMAKE_BUILD_TYPE MATCHES "^(Release|RelWithDebInfo)$")
  # For COLD modules: a precompiled header must have the optimisation level of its users.
  worldtree_precompile_headers(worldtree_cold_pch)
  target_compile_options(worldtree_cold_pch PRIVATE -O1)
endif()

include(cmake/modules.cmake)
if(WORLDTREE_PROGRAM)
  add_subdirectory(tools)
endif()
if(WORLDTREE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(WORLDTREE_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(WORLDTREE_INSTALL)
  include(cmake/install.cmake)
endif()
