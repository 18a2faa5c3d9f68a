# A game outside worldtree's checkout, which uses the installed package or a git URL.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

# The game's own choice of Lua, the C build, which must not replace the one that worldtree needs.
find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4)
endif()

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(worldtree GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(worldtree)
else()
  find_package(worldtree 0.1 CONFIG REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(game main.cpp)
target_link_libraries(game PRIVATE $<TARGET_NAME_IF_EXISTS:PkgConfig::lua>)
target_link_libraries(game PRIVATE worldtree::core worldtree::storage)
foreach(layer IN ITEMS worldtree::content worldtree::game worldtree::net)
  if(TARGET ${layer})
    # The whole archive, so that a dependency of any part of it that is missing fails the link.
    target_link_libraries(game PRIVATE ${layer})
    target_link_options(game PRIVATE
                        "LINKER:--whole-archive,$<TARGET_FILE:${layer}>,--no-whole-archive")
  endif()
endforeach()
