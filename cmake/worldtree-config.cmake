# find_package(worldtree [COMPONENTS core storage content game net]) defines worldtree::COMPONENT for each.
# With no components, it defines all that are installed.

include(CMakeFindDependencyMacro)

set(_worldtree_requested ${worldtree_FIND_COMPONENTS})
if(NOT _worldtree_requested)
  set(_worldtree_requested storage content game net)
endif()
if(net IN_LIST _worldtree_requested)
  list(APPEND _worldtree_requested storage game)
endif()
if(game IN_LIST _worldtree_requested)
  list(APPEND _worldtree_requested content)
endif()

# The libraries are static, so their dependencies are linked into the game.
find_dependency(Boost 1.81 CONFIG COMPONENTS json)
find_dependency(fmt CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/worldtree-core.cmake)

if(storage IN_LIST _worldtree_requested)
  find_dependency(SQLiteCpp CONFIG)
  find_dependency(Threads)
  include(${CMAKE_CURRENT_LIST_DIR}/worldtree-storage.cmake)
endif()

if(content IN_LIST _worldtree_requested AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/worldtree-content.cmake)
  find_dependency(PkgConfig)
  pkg_check_modules(worldtree_yaml QUIET IMPORTED_TARGET yaml-0.1)
  pkg_check_modules(worldtree_icu QUIET IMPORTED_TARGET icu-uc icu-i18n)
  if(worldtree_yaml_FOUND AND worldtree_icu_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/worldtree-content.cmake)
  endif()
endif()

if(game IN_LIST _worldtree_requested AND TARGET worldtree::content
   AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/worldtree-game.cmake)
  pkg_check_modules(worldtree_lua QUIET IMPORTED_TARGET lua5.4-c++)
  if(worldtree_lua_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/worldtree-game.cmake)
  endif()
endif()

if(net IN_LIST _worldtree_requested AND TARGET worldtree::game
   AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/worldtree-net.cmake)
  find_package(OpenSSL QUIET)
  pkg_check_modules(worldtree_sodium QUIET IMPORTED_TARGET libsodium)
  pkg_check_modules(worldtree_telnet QUIET IMPORTED_TARGET libtelnet)
  if(OpenSSL_FOUND AND worldtree_sodium_FOUND AND worldtree_telnet_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/worldtree-net.cmake)
  endif()
endif()

foreach(_worldtree_component IN LISTS _worldtree_requested ITEMS core)
  if(TARGET worldtree::${_worldtree_component})
    set(worldtree_${_worldtree_component}_FOUND TRUE)
  elseif(worldtree_FIND_REQUIRED_${_worldtree_component})
    set(worldtree_FOUND FALSE)
    string(CONCAT worldtree_NOT_FOUND_MESSAGE
           "The component \"${_worldtree_component}\" is missing. The components are core, storage, "
           "content, game and net; content needs libyaml, ICU and a build with WORLDTREE_CONTENT=ON, "
           "game also Lua 5.4 and WORLDTREE_GAME=ON, and net also OpenSSL, libsodium, "
           "libtelnet and WORLDTREE_NET=ON.")
  endif()
endforeach()
unset(_worldtree_requested)
