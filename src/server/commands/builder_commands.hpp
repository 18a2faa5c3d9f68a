#pragma once

#include "server/commands/builder_command_context.hpp"

// The builders' verbs, as docs/building-live.md describes them.
namespace worldtree::net::builder_commands {

// structure_commands.cpp
void run_dig(BuilderCommandContext& context);
void run_link(BuilderCommandContext& context);
void run_create(BuilderCommandContext& context);
void run_clone(BuilderCommandContext& context);
void run_destroy(BuilderCommandContext& context);
void run_teleport(BuilderCommandContext& context);

// edit_commands.cpp
void run_set(BuilderCommandContext& context);
void run_unset(BuilderCommandContext& context);
void run_describe(BuilderCommandContext& context);
void run_script(BuilderCommandContext& context);

// query_commands.cpp
void show_node(BuilderCommandContext& context, const Node& node);
void run_find(BuilderCommandContext& context);
void run_why(BuilderCommandContext& context);

}  // namespace worldtree::net::builder_commands
