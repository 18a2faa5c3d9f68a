find_package(CLI11 CONFIG REQUIRED)
pkg_check_modules(worldtree_edit REQUIRED IMPORTED_TARGET libedit)

add_executable(worldtree_program)
set_target_properties(worldtree_program PROPERTIES OUTPUT_NAME worldtree)
target_link_libraries(worldtree_program PRIVATE worldtree::net fmt::fmt)

worldtree_module(program tools/worldtree/output COLD USES storage/json)
worldtree_module(program tools/worldtree/common COLD USES tools/worldtree/output)
worldtree_module(program tools/worldtree/play COLD USES tools/worldtree/common LIBRARIES PkgConfig::worldtree_edit)
worldtree_module(program tools/worldtree/commands COLD USES tools/worldtree/play)
worldtree_module(program tools/worldtree COLD USES tools/worldtree/commands LIBRARIES CLI11::CLI11)
target_compile_definitions(worldtree_tools_worldtree PRIVATE WORLDTREE_VERSION="${PROJECT_VERSION}")
# The game that `worldtree new` writes.
worldtree_embed_files(worldtree_tools_worldtree_commands worldtree/commands/starter_files.hpp.in ../examples/starter)
