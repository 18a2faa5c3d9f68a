#include "worldtree/net/accounts.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "server/accounts/account_names.hpp"
#include "worldtree/json.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
namespace {

std::string make_account_key(std::string_view name) {
    return std::string(account_key_prefix) + fold_account_name(name);
}

/// Storage format 1 holds `NAME ROLE CHARACTER HASH`, then `COLOUR_MODE` unless that is automatic.
Value convert_format_1_account(const std::string& record) {
    Value::Map fields;
    std::istringstream stream(record);
    for (const char* key : {"name", "role", "character", "password_hash", "colour_mode"}) {
        if (std::string word; stream >> word) {
            fields.emplace(key, word);
        }
    }
    return fields;
}

/// Returns nullopt if `record` is not valid. Errors are discarded, because they can quote the hash.
std::optional<Account> decode_account(const std::string& record) try {
    const Value fields = record.starts_with('{') ? parse_json_value(record).value_or(Value())
                                                 : convert_format_1_account(record);
    const auto get_text = [&](std::string_view key) {
        const auto entry = fields.as_map().find(key);
        return entry == fields.as_map().end() ? std::string() : entry->second.as_text();
    };
    const std::optional<Role> role = parse_role(get_text("role"));
    const std::optional<Uuid> character = Uuid::parse(get_text("character"));
    if (!role || !character || get_text("password_hash").empty()) {
        return std::nullopt;
    }
    return Account{get_text("name"), *role, get_text("password_hash"), *character,
                   parse_colour_mode(get_text("colour_mode")).value_or(ColourMode::automatic)};
} catch (const Error&) {
    return std::nullopt;
}

Account parse_account(std::string_view key, const std::string& record) {
    std::optional<Account> account = decode_account(record);
    if (!account || make_account_key(account->name) != key) {
        throw Error(ErrorCode::file_damaged,
                    fmt::format("private record {} is damaged; restore a backup", in_quotes(key)));
    }
    return std::move(*account);
}

Verdict check_password_size(std::string_view password) {
    if (password.empty()) {
        return Verdict::deny(ErrorCode::invalid_argument, "a password cannot be empty");
    }
    if (password.size() > limits::password_bytes) {
        return Verdict::deny(ErrorCode::limit, fmt::format("a password has at most {} bytes",
                                                           limits::password_bytes));
    }
    return Verdict::allow();
}

void initialize_sodium() {
    if (sodium_init() < 0) {
        throw Error(ErrorCode::io, "sodium_init failed, so passwords cannot be verified");
    }
}

}  // namespace

std::optional<Account> Accounts::find(std::string_view name) const {
    const PrivateRecords& records = store_->private_records();
    const auto entry = records.find(make_account_key(name));
    return entry == records.end() ? std::nullopt
                                  : std::optional(parse_account(entry->first, entry->second));
}

std::vector<Account> Accounts::all() const {
    std::vector<Account> accounts;
    for (const auto& [key, record] : store_->private_records()) {
        if (key.starts_with(account_key_prefix)) {
            accounts.push_back(parse_account(key, record));
        }
    }
    return accounts;
}

void Accounts::put(const Account& account) {
    // A name that is already stored stays valid, whatever the current rules for new ones.
    const std::optional<Account> stored_account = find(account.name);
    const std::string name = stored_account ? stored_account->name : account_name(account.name);
    if (!account.password_hash.starts_with(crypto_pwhash_argon2id_STRPREFIX)) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("password_hash of account {} must come from hash_password", name));
    }
    std::string record;
    append_json(record, Value::Map{{"name", name},
                                   {"role", to_string(account.role)},
                                   {"character", account.character.text()},
                                   {"password_hash", account.password_hash},
                                   {"colour_mode", to_string(account.colour_mode)}});
    store_->put_private(make_account_key(name), record);
    if (similar_names_) {
        similar_names_->add_name(name);
    }
}

Verdict Accounts::check_name_available(const std::string& name) const {
    if (const std::optional<Account> account = find(name)) {
        return Verdict::deny(ErrorCode::duplicate,
                             fmt::format("there is already an account {}", account->name));
    }
    if (!similar_names_) {
        auto index = std::make_shared<net::SimilarNameIndex>();
        for (const Account& account : all()) {
            index->add_name(account.name);
        }
        similar_names_ = std::move(index);
    }
    if (const std::optional<std::string> similar_name = similar_names_->find_similar_name(name)) {
        return Verdict::deny(ErrorCode::duplicate,
                             "that name looks too much like that of the account " + *similar_name);
    }
    return Verdict::allow();
}

Verdict check_password(std::string_view password, std::string_view name) {
    if (Verdict verdict = check_password_size(password); !verdict) {
        return verdict;
    }
    const auto character_count = static_cast<std::size_t>(std::ranges::count_if(
        password, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; }));
    if (character_count < limits::min_password_characters) {
        return Verdict::deny(ErrorCode::invalid_argument,
                             fmt::format("a password needs at least {} characters",
                                         limits::min_password_characters));
    }
    if (fold_account_name(password) == fold_account_name(name)) {
        return Verdict::deny(ErrorCode::invalid_argument,
                             "a password cannot be the account's name");
    }
    return Verdict::allow();
}

std::string hash_password(std::string_view password, const PasswordCost& cost) {
    check_password_size(password).throw_if_error();
    initialize_sodium();
    std::array<char, crypto_pwhash_STRBYTES> hash{};
    if (cost.memory_kib > crypto_pwhash_memlimit_max() / 1024 ||
        crypto_pwhash_str_alg(hash.data(), password.data(), password.size(), cost.passes,
                              cost.memory_kib * 1024, crypto_pwhash_ALG_ARGON2ID13) != 0) {
        throw Error(ErrorCode::limit,
                    fmt::format("cannot hash a password with {} KiB of memory and {} passes",
                                cost.memory_kib, cost.passes));
    }
    return hash.data();
}

bool password_matches(std::string_view password, const std::string& hash) {
    initialize_sodium();
    return !password.empty() &&
           crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

std::string_view to_string(ColourMode mode) {
    return mode == ColourMode::automatic ? "auto" : mode == ColourMode::on ? "on" : "off";
}

std::optional<ColourMode> parse_colour_mode(std::string_view name) {
    for (const ColourMode mode : {ColourMode::automatic, ColourMode::on, ColourMode::off}) {
        if (name == to_string(mode)) {
            return mode;
        }
    }
    return std::nullopt;
}

}  // namespace worldtree
