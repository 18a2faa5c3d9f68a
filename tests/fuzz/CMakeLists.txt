find_package(SQLiteCpp CONFIG REQUIRED)

worldtree_test_library(worldtree_fuzz_targets file_targets.cpp player_targets.cpp text_targets.cpp)
target_link_libraries(worldtree_fuzz_targets PUBLIC worldtree_server_fixture PRIVATE SQLiteCpp)
target_compile_definitions(worldtree_fuzz_targets
                           PUBLIC WORLDTREE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Every build compiles the entry point, to keep it current. Only the preset `fuzz` can link it.
add_library(worldtree_fuzz_entry OBJECT fuzzer.cpp)
worldtree_configure(worldtree_fuzz_entry)
target_link_libraries(worldtree_fuzz_entry PUBLIC worldtree_fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(worldtree_fuzzer)
  target_link_libraries(worldtree_fuzzer PRIVATE worldtree_fuzz_entry)
  target_link_options(worldtree_fuzzer PRIVATE -fsanitize=fuzzer)
endif()

worldtree_test(fuzz worldtree_fuzz_targets)
