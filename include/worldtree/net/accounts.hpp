#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/net/colour_mode.hpp"
#include "worldtree/net/role.hpp"
#include "worldtree/net/settings.hpp"
#include "worldtree/store.hpp"

// Player accounts and passwords. Part of `worldtree::net`.
namespace worldtree {

namespace limits {
inline constexpr std::size_t account_name_characters = 24;
inline constexpr std::size_t account_name_bytes = 4 * account_name_characters;
inline constexpr std::size_t min_password_characters = 8;  ///< Applies to new passwords.
inline constexpr std::size_t password_bytes = 1024;
}  // namespace limits

namespace net {
class SimilarNameIndex;
}

/// Each account is one private record whose key has this prefix. No other record has it.
inline constexpr std::string_view account_key_prefix = "account/";

struct Account {
    std::string name{};
    Role role = Role::player;
    std::string password_hash{};  ///< From `hash_password`.
    Uuid character{};             ///< If no node has this UUID, the next login creates one.
    ColourMode colour_mode = ColourMode::automatic;

    friend bool operator==(const Account&, const Account&) = default;
};

/// The accounts of a world, stored as private records of its store: they are saved with the world's
/// next changes, and are not visible through the tree. Names are case-insensitive.
class Accounts {
public:
    /// The store must outlive this object, and have loaded or saved its world.
    explicit Accounts(Store& store) : store_(&store) {}

    [[nodiscard]] std::optional<Account> find(std::string_view name) const;
    /// Returns all accounts, sorted by name.
    [[nodiscard]] std::vector<Account> all() const;
    /// Inserts `account`, or replaces the account with the same name.
    void put(const Account& account);
    /// Checks that no account has `name`, a result of `account_name`, or a confusable name. The
    /// first call indexes all names, and this object's `put` updates the index.
    [[nodiscard]] Verdict check_name_available(const std::string& name) const;

private:
    Store* store_;
    mutable std::shared_ptr<net::SimilarNameIndex> similar_names_;
};

/// Returns `input` in Unicode NFKC, capitalized. Throws `Error`, stating the naming rule, if it is
/// not a valid name.
[[nodiscard]] std::string account_name(std::string_view input);
/// Returns the form in which names are compared: NFKC, case-folded.
[[nodiscard]] std::string fold_account_name(std::string_view name);
/// Validates `password` as a new password for the account `name`. Existing ones are not checked.
Verdict check_password(std::string_view password, std::string_view name = {});

// The following two functions are deliberately slow, and thread-safe.

/// Returns the Argon2id hash of `password`, encoded together with its random salt and `cost`.
[[nodiscard]] std::string hash_password(std::string_view password, const PasswordCost& cost = {});
[[nodiscard]] bool password_matches(std::string_view password, const std::string& hash);

}  // namespace worldtree
