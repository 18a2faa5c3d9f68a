#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <functional>
#include <lua.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "lua/sandbox/budget.hpp"

namespace worldtree::lua {

class LuaState;

/// A function that scripts can call. Its exceptions become Lua errors with the caller's line.
struct NativeFunction {
    const char* name;
    lua_CFunction implementation;
};
using NativeFunctions = std::initializer_list<NativeFunction>;

/// One call's use of a Lua state, limited by a budget. The destructor resets the state.
///
/// Lua is built as C++, so its errors are exceptions. They must not escape `run_protected`.
class Sandbox {
public:
    /// `name` is the file name for error messages. The script starts on `first_line` of that file.
    Sandbox(LuaState& state, ScriptBudget& budget, std::string name, std::size_t first_line);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    virtual ~Sandbox();

    [[nodiscard]] ScriptBudget& get_budget() const { return *budget_; }

    /// As `LuaState::get_allocation_serial`.
    [[nodiscard]] lua_Integer get_allocation_serial(const void* block) const;
    /// The line that is running, counted from the start of the script.
    [[nodiscard]] int get_current_line() const { return static_cast<int>(line_); }

    /// Runs `callback` in protected mode; call it only once. Throws `Error`, with the script's
    /// name and line, if `callback` fails or exceeds the budget.
    void run_protected(const std::function<void(lua_State*)>& callback);
    /// Runs the function of a `pcall`, so that an error rolls back its changes.
    virtual void run_transaction(const std::function<void()>& callback) = 0;

private:
    static void handle_debug_hook(lua_State* lua, lua_Debug* event);
    [[nodiscard]] std::string format_location(std::size_t line) const;
    [[nodiscard]] std::string format_error_message() const;

    LuaState* state_;
    ScriptBudget* budget_;
    std::string name_;
    std::size_t line_offset_;
    std::size_t line_ = 0;
    lua_State* lua_;
};

inline Sandbox& get_sandbox(lua_State* lua) {
    return **static_cast<Sandbox**>(lua_getextraspace(lua));
}
inline ScriptBudget& get_budget(lua_State* lua) { return get_sandbox(lua).get_budget(); }

/// Compiles `text` and pushes the function. Line numbers are relative to the start of `text`.
void push_source(lua_State* lua, std::string_view text);
/// Returns the bytecode of the function on top of the stack, for `push_bytecode`.
std::string dump_bytecode(lua_State* lua);
void push_bytecode(lua_State* lua, std::string_view bytecode);

/// Pops `upvalue_count` values, which become the upvalues of `function` from index 2 on.
void push_function(lua_State* lua, lua_CFunction function, int upvalue_count = 0);
/// Adds `functions` to the table on top of the stack.
void set_functions(lua_State* lua, NativeFunctions functions);
void remove_fields(lua_State* lua, std::initializer_list<const char*> names);
/// Registers a metatable that scripts cannot access.
void define_type(lua_State* lua, const char* name, NativeFunctions metamethods);

inline void push_text(lua_State* lua, std::string_view text) {
    lua_pushlstring(lua, text.data(), text.size());
}
/// The result is valid while the value at `index` is on the stack.
std::string_view check_string(lua_State* lua, int index);
inline std::string_view check_string(lua_State* lua, int index, std::string_view default_value) {
    return lua_isnoneornil(lua, index) ? default_value : check_string(lua, index);
}

template <class... Values>
[[noreturn]] void throw_invalid_argument(fmt::format_string<Values...> format, Values&&... values) {
    throw Error(ErrorCode::invalid_argument, fmt::format(format, std::forward<Values>(values)...));
}

// Open the safe subset of the standard library. Each leaves the stack unchanged.

void open_basics(lua_State* lua);
void open_strings(lua_State* lua);
void open_tables(lua_State* lua);

// Lua's `pairs` and `next`, in order of key, so that every run visits keys in the same order.

/// O(n log n) for a traversal.
int iterate_pairs(lua_State* lua);
/// Amortized O(log n) for a call. If a table needs too many rescans for that bound, its order
/// becomes fixed and new keys are appended.
int get_next_pair(lua_State* lua);

/// Pushes the result of `tostring` for the value at `index`, which never contains an address.
std::string_view push_as_text(lua_State* lua, int index);

/// The prefix of every userdata. `rank` is its sort key in `pairs`.
struct UserdataHeader {
    lua_Integer rank = 0;
};

}  // namespace worldtree::lua
