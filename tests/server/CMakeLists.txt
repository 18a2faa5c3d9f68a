worldtree_test_library(worldtree_server_fixture server_fixture.cpp)
target_link_libraries(worldtree_server_fixture PUBLIC worldtree::net worldtree_test_files
                                                      Boost::headers)

worldtree_test(server worldtree_server_fixture)
