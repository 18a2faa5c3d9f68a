find_package(benchmark CONFIG REQUIRED)
find_package(SQLiteCpp CONFIG REQUIRED)

add_executable(
  worldtree_bench
  harness.cpp
  workload.cpp
  contestants/sqlite.cpp
  contestants/worldtree.cpp
  contestants/worldtree_systems.cpp
  features/access.cpp
  features/content.cpp
  features/game.cpp
  features/long_run.cpp
  features/script.cpp
  features/shapes.cpp
  features/stats.cpp)
worldtree_configure(worldtree_bench)
target_include_directories(worldtree_bench PRIVATE .)
target_link_libraries(worldtree_bench PRIVATE worldtree::game worldtree::storage
                                              benchmark::benchmark_main Boost::json fmt::fmt SQLiteCpp)

# Each peer library is benchmarked only if it is installed.
find_package(EnTT 3.16 CONFIG QUIET)
if(EnTT_FOUND)
  target_sources(worldtree_bench PRIVATE contestants/entt.cpp contestants/entt_systems.cpp)
  target_link_libraries(worldtree_bench PRIVATE EnTT::EnTT)
endif()
find_package(flecs CONFIG QUIET)
if(flecs_FOUND)
  target_sources(worldtree_bench PRIVATE contestants/flecs.cpp contestants/flecs_systems.cpp)
  target_link_libraries(
    worldtree_bench
    PRIVATE $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
endif()

find_package(CLI11 CONFIG REQUIRED)
add_executable(worldtree_load server/driver.cpp server/hosts.cpp server/main.cpp)
worldtree_configure(worldtree_load)
target_link_libraries(worldtree_load PRIVATE worldtree::net Boost::headers CLI11::CLI11 fmt::fmt)
