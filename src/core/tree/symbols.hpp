#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "core/tree/slot.hpp"
#include "core/values/text_map.hpp"
#include "worldtree/key.hpp"

namespace worldtree::detail {

/// The category of a symbol. A tag is stored as a property with a key of type `tag`, so tags are
/// inherited, masked and journalled by the same code.
enum class SymbolType : std::uint8_t { path, tag, compartment };

/// The keys of one compartment's state.
struct CompartmentKeys {
    Symbol closed, locked, key, transparent, hidden, capacity, max_weight;
};

/// Predefined symbols, in the order that the `SymbolTable` constructor adds them.
namespace symbol {
inline constexpr Symbol inside = 0;
inline constexpr Symbol closed = 1;
inline constexpr Symbol hidden = 5;
inline constexpr Symbol destination = 8;
inline constexpr Symbol twin = 9;
inline constexpr Symbol light = 10;
inline constexpr Symbol dark = 11;
inline constexpr Symbol weight = 12;
inline constexpr Symbol lit = 13;
inline constexpr Symbol switched_on = 14;
}  // namespace symbol

/// How a path has ever been used in a tree. As with `FeatureFlags`, bits are never cleared.
using PathUsageFlags = std::uint8_t;

namespace path_usage {
inline constexpr PathUsageFlags has_modifiers = 1U << 0U;  ///< The stat of a modifier.
inline constexpr PathUsageFlags scales_modifiers = 1U
                                                   << 1U;  ///< A collectible's level or condition.
}  // namespace path_usage

class ComponentColumn;
struct FieldDomain;

struct SymbolInfo {
    std::string_view text;
    SymbolType type;
    PathUsageFlags usage = 0;
    FeatureFlags features = 0;            ///< Set on an object that stores this key.
    const FieldDomain* domain = nullptr;  ///< The saved type, if the path is a component's field.
    ComponentColumn* column = nullptr;    ///< The first column that has the path.
    std::uint32_t field_index = 0;        ///< In `column`.
    bool is_indexed = false;              ///< An index needs every write to this path.
    bool needs_control = false;           ///< A door, lock, capacity or concealment path.
    Symbol compartment = no_symbol;       ///< For a path under `compartments/NAME/`.
    bool is_worn = false;                 ///< A compartment under `worn`.
    bool is_equipped = false;             ///< A compartment under `worn` or `held`.
    CompartmentKeys keys{};               ///< For a compartment.
};

/// A tree's interned property paths, tags and compartment names. Symbols are never freed.
class SymbolTable {
public:
    SymbolTable();
    SymbolTable(const SymbolTable&) = delete;
    SymbolTable& operator=(const SymbolTable&) = delete;

    /// `no_symbol` if `text` has not been interned.
    [[nodiscard]] Symbol find_symbol(SymbolType type, std::string_view text) const;
    [[nodiscard]] Symbol find_symbol(const Key& key) const {
        return key.table_ == this ? key.symbol_ : find_symbol(SymbolType::path, key.path_);
    }

    /// Throws if `text` is not valid for `type`.
    Symbol intern_symbol(SymbolType type, std::string_view text);
    Symbol intern_symbol(const Key& key) {
        return key.table_ == this ? key.symbol_ : intern_symbol(SymbolType::path, key.path_);
    }
    Symbol intern_compartment(std::string_view name) {
        return name == "inside" ? symbol::inside : intern_symbol(SymbolType::compartment, name);
    }

    void mark_indexed(Symbol path) { infos_[path].is_indexed = true; }
    void set_domain(Symbol path, const FieldDomain* domain) { infos_[path].domain = domain; }
    void set_column(Symbol path, ComponentColumn& column, std::uint32_t field_index) {
        infos_[path].column = &column;
        infos_[path].field_index = field_index;
    }
    /// Whether a column may have newer values at `path` than the nodes. Its address is stable.
    [[nodiscard]] bool& get_outdated_flag(Symbol path) {
        return stable_data_[path].may_be_outdated;
    }
    void add_usage(Symbol path, PathUsageFlags usage) { infos_[path].usage |= usage; }
    [[nodiscard]] bool has_usage(Symbol path, PathUsageFlags mask) const {
        return path != no_symbol && (infos_[path].usage & mask) != 0;
    }

    [[nodiscard]] Key make_key(Symbol path) const {
        Key key(get_text(path));
        key.table_ = this;
        key.symbol_ = path;
        return key;
    }
    [[nodiscard]] const SymbolInfo& operator[](Symbol symbol) const { return infos_[symbol]; }
    [[nodiscard]] std::string_view get_text(Symbol symbol) const { return infos_[symbol].text; }
    [[nodiscard]] std::size_t size() const { return infos_.size(); }

private:
    using SymbolIndex = TextMap<Symbol, std::string_view>;

    Symbol add_symbol(SymbolType type, std::string_view text);
    Symbol add_validated_symbol(SymbolType type, std::string_view text);
    void truncate_table(std::size_t symbol_count) noexcept;
    Symbol add_path(std::string_view path);
    Symbol add_compartment(std::string_view name);

    struct StableSymbolData {
        std::string text;
        bool may_be_outdated = false;
    };

    std::deque<StableSymbolData> stable_data_;
    std::vector<SymbolInfo> infos_;
    std::array<SymbolIndex, 3> by_type_;
};

}  // namespace worldtree::detail
