#pragma once

#include <vector>

#include "tools/worldtree/common/command.hpp"

namespace worldtree::cli {

/// The valid values of KIND.
inline constexpr std::string_view kind_names =
    "realm, world, area, room, item, container, actor or exit";

/// Every command, in the order of `--help`. A group comes before its members.
std::vector<CliCommand> make_all_commands();

void run_account_add(const CommandArguments& arguments);
void run_account_role(const CommandArguments& arguments);
void run_account_password(const CommandArguments& arguments);
void run_account_list(const CommandArguments& arguments);
void run_address_relative(const CommandArguments& arguments);
void run_address_absolute(const CommandArguments& arguments);
void run_resolve(const CommandArguments& arguments);
void run_check(const CommandArguments& arguments);
void run_demo(const CommandArguments& arguments);
void run_add(const CommandArguments& arguments);
void run_mv(const CommandArguments& arguments);
void run_rm(const CommandArguments& arguments);
void run_get(const CommandArguments& arguments);
void run_set(const CommandArguments& arguments);
void run_unset(const CommandArguments& arguments);
void run_stat(const CommandArguments& arguments);
void run_why(const CommandArguments& arguments);
void run_info(const CommandArguments& arguments);
void run_backup(const CommandArguments& arguments);
void run_recover(const CommandArguments& arguments);
void run_generate(const CommandArguments& arguments);
void run_import_circle(const CommandArguments& arguments);
void run_route(const CommandArguments& arguments);
void run_map(const CommandArguments& arguments);
void run_new(const CommandArguments& arguments);
void run_play(const CommandArguments& arguments);
void run_lua_script(const CommandArguments& arguments);
void run_serve(const CommandArguments& arguments);
void run_build(const CommandArguments& arguments);
void run_export(const CommandArguments& arguments);
void run_show(const CommandArguments& arguments);
void run_tree(const CommandArguments& arguments);
void run_dump(const CommandArguments& arguments);
void run_find(const CommandArguments& arguments);
void run_backlinks(const CommandArguments& arguments);

}  // namespace worldtree::cli
