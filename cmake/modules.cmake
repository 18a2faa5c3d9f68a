# The modules of the five libraries, in dependency order. Each is one directory.

# Header-only utilities, which every module may include.
set_property(GLOBAL APPEND PROPERTY WORLDTREE_MODULE_GRAPH src/utilities)

worldtree_library(core)
worldtree_module(core src/core/values)
worldtree_module(core src/core/tree USES src/core/values)
worldtree_module(core src/core/stats USES src/core/tree)
worldtree_module(core src/core/access USES src/core/stats)
worldtree_module(core src/core/api USES src/core/access)
worldtree_module(core src/core/schema)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # The SLP vectorizer would pack slots and generations into vector registers, only to unpack them again.
  target_compile_options(worldtree_core_api PRIVATE -fno-tree-slp-vectorize)
  target_compile_options(worldtree_core_tree PRIVATE -fno-tree-slp-vectorize)
endif()

find_package(SQLiteCpp CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
worldtree_library(storage core)
worldtree_module(storage storage/file USES src/core/values LIBRARIES SQLiteCpp SQLite::SQLite3 Threads::Threads)
worldtree_module(storage storage/json)
worldtree_module(storage storage/schema USES storage/file storage/json src/core/access src/core/schema
                 LIBRARIES Boost::json)
worldtree_module(storage storage/load USES storage/schema)
worldtree_module(storage storage/save USES storage/load src/core/api)
worldtree_module(storage storage/recover USES storage/load src/core/api)

if(NOT WORLDTREE_CONTENT)
  return()
endif()
# The pkg-config targets have a prefix, so that a game's own `PkgConfig::lua` cannot replace one.
find_package(PkgConfig REQUIRED)
pkg_check_modules(worldtree_icu REQUIRED IMPORTED_TARGET GLOBAL icu-uc icu-i18n)
pkg_check_modules(worldtree_yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
worldtree_library(content core)
worldtree_module(content src/text LIBRARIES PkgConfig::worldtree_icu)
worldtree_module(content src/world USES src/text)
worldtree_module(content src/navigation/route)
worldtree_module(content src/navigation/check USES src/navigation/route src/text)
worldtree_module(content src/navigation/map COLD USES src/navigation/route src/text)
worldtree_module(content src/yaml/read USES src/core/schema src/text LIBRARIES PkgConfig::worldtree_yaml)
worldtree_module(content src/yaml/merge USES src/yaml/read)
worldtree_module(content src/yaml/write USES src/yaml/merge)
worldtree_module(content src/circle USES src/text)
worldtree_module(content src/generator)

if(NOT WORLDTREE_GAME)
  return()
endif()
# The C++ build of Lua, whose errors run destructors.
pkg_check_modules(worldtree_lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)
worldtree_library(game content)
worldtree_module(game src/game/messages USES src/text LIBRARIES PkgConfig::worldtree_icu)
worldtree_module(game src/game/parser USES src/game/messages)
worldtree_module(game src/game/engine USES src/game/parser)
worldtree_module(game src/game/verbs USES src/game/engine src/navigation/map)
worldtree_module(game src/lua/sandbox LIBRARIES PkgConfig::worldtree_lua)
worldtree_module(game src/lua/bindings USES src/core/schema src/game/engine src/lua/sandbox)
# The C build exports the same symbols. The C++ build is first on every link line, so that its
# symbols are bound even if the game links both.
set(lua_files $<TARGET_PROPERTY:PkgConfig::worldtree_lua,INTERFACE_LINK_LIBRARIES>)
target_link_options(
  worldtree_game INTERFACE
  "$<$<PLATFORM_ID:Linux>:LINKER:--push-state,--no-as-needed,$<JOIN:${lua_files},$<COMMA>>,--pop-state>")

if(NOT WORLDTREE_NET)
  return()
endif()
find_package(OpenSSL REQUIRED)
pkg_check_modules(worldtree_sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
pkg_check_modules(worldtree_telnet REQUIRED IMPORTED_TARGET GLOBAL libtelnet)
worldtree_library(net game storage)
worldtree_module(net src/server/accounts COLD LIBRARIES PkgConfig::worldtree_icu PkgConfig::worldtree_sodium)
worldtree_module(net src/server/commands COLD)
worldtree_module(net src/server/sessions USES src/navigation/map src/server/commands)
worldtree_module(net src/net/transport USES src/server/sessions LIBRARIES Boost::json OpenSSL::SSL Threads::Threads)
worldtree_module(net src/net/telnet USES src/net/transport storage/json LIBRARIES PkgConfig::worldtree_telnet)
worldtree_module(net src/net/web COLD USES src/net/transport storage/json)
worldtree_module(net src/net/runtime USES src/net/transport)
worldtree_embed_files(worldtree_net_web src/net/web/page_files.hpp.in src/web)
