find_package(SQLiteCpp CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)

# Saved-world fixtures and disk fault injection, which other layers' tests also use.
worldtree_test_library(worldtree_test_files disk_model.cpp faulty_disk.cpp saved_world.cpp)
target_link_libraries(worldtree_test_files PUBLIC worldtree::storage worldtree_test_support
                                                  SQLiteCpp SQLite::SQLite3)

worldtree_test(storage worldtree_test_files Threads::Threads)
if(WORLDTREE_CONTENT)
  target_link_libraries(storage_tests PRIVATE worldtree::content)
else()
  set_source_files_properties(update_fault_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
