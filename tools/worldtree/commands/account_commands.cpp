// The account commands: account add, role, password and list.

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/password_prompt.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/net/accounts.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

/// FILE with its accounts. Reading them requires opening the store for writing.
struct AccountFile {
    explicit AccountFile(const CommandArguments& arguments)
        : store(Store::open(arguments.get_text("FILE"))), tree(load_world(store)) {}

    [[nodiscard]] Account get_account(std::string_view name) const {
        if (const std::optional<Account> account = accounts.find(name)) {
            return *account;
        }
        throw_error(ErrorCode::not_found, "account {} not found", in_quotes(name));
    }

    Store store;
    Tree tree;
    Accounts accounts{store};
};

Role parse_role_argument(std::string_view text) {
    if (const std::optional<Role> role = parse_role(text)) {
        return *role;
    }
    throw UsageError(fmt::format("ROLE must be player, builder or admin, got {}", in_quotes(text)));
}

void write_account(JsonWriter& json, const Account& account, const Tree& tree) {
    const std::string character = tree.find(account.character) ? account.character.text() : "";
    json.add_text("name", account.name).add_text("role", to_string(account.role));
    json.add_text_or_null("character", character);
}

void save_account(AccountFile& file, const Account& account, const CommandArguments& arguments) {
    file.accounts.put(account);
    save_world(file.store, file.tree);
    if (arguments.has_value("--json")) {
        print_json(write_account, account, file.tree);
    } else {
        print_line("Saved the account {}, with the role {}", account.name, to_string(account.role));
    }
}

}  // namespace

void run_account_add(const CommandArguments& arguments) {
    const Role role = parse_role_argument(arguments.find_text("--role").value_or("player"));
    const std::string name = account_name(arguments.get_text("NAME"));
    AccountFile file(arguments);
    if (file.accounts.find(name)) {
        const char* const hint = R"(change it with "account role" or "account password")";
        throw_error(ErrorCode::duplicate, "account {} already exists; {}", name, hint);
    }
    file.accounts.check_name_available(name).throw_if_error();
    save_account(file, {name, role, hash_password(read_new_password(name))}, arguments);
}

void run_account_role(const CommandArguments& arguments) {
    const Role role = parse_role_argument(arguments.get_text("ROLE"));
    AccountFile file(arguments);
    Account account = file.get_account(arguments.get_text("NAME"));
    account.role = role;
    save_account(file, account, arguments);
}

void run_account_password(const CommandArguments& arguments) {
    AccountFile file(arguments);
    Account account = file.get_account(arguments.get_text("NAME"));
    account.password_hash = hash_password(read_new_password(account.name));
    save_account(file, account, arguments);
}

void run_account_list(const CommandArguments& arguments) {
    const AccountFile file(arguments);
    Table rows;
    for (const Account& account : file.accounts.all()) {
        if (arguments.has_value("--json")) {
            print_json(write_account, account, file.tree);
        } else {
            rows.push_back({account.name, std::string(to_string(account.role))});
        }
    }
    print_table(rows);
}

}  // namespace worldtree::cli
