#include "lua/sandbox/sandbox.hpp"

#include <algorithm>
#include <charconv>

#include "lua/sandbox/lua_state.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {
namespace {

/// Lua truncates long chunk names, so every chunk uses this one, and `format_error_message`
/// substitutes the file name.
constexpr const char* chunk_name = "=script";
constexpr std::string_view chunk_prefix = "script:";

/// Low, since one instruction can compare megabytes.
constexpr int instructions_per_check = 50;

int dispatch_call(lua_State* lua) {
    ScriptBudget& budget = get_budget(lua);
    std::string message;
    try {
        budget.check_limits();
        return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    } catch (const Error& error) {
        message = error.what();
    } catch (const std::exception& error) {
        budget.stop_call(error.what());  // An internal error, which `pcall` must not recover from.
    }
    return luaL_error(lua, "%s", message.c_str());
}

int run_callback(lua_State* lua) {
    const auto& callback =
        *static_cast<const std::function<void(lua_State*)>*>(lua_touserdata(lua, 1));
    lua_settop(lua, 0);
    callback(lua);
    return 0;
}

/// Creating the closure can fail, so it is also done in protected mode.
int start_callback(lua_State* lua) {
    push_function(lua, run_callback);
    lua_insert(lua, 1);
    lua_call(lua, 1, 0);
    return 0;
}

/// Passes source text to the compiler in small blocks, to enforce the time limit on compilation.
struct ChunkReader {
    std::string_view text;

    static const char* read_block(lua_State* lua, void* self, std::size_t* size) {
        constexpr std::size_t max_block_bytes = 512;
        ChunkReader& reader = *static_cast<ChunkReader*>(self);
        if (get_budget(lua).is_exhausted()) {
            luaL_error(lua, "stopped");
        }
        const std::string_view block = reader.text.substr(0, max_block_bytes);
        reader.text.remove_prefix(block.size());
        *size = block.size();
        return block.data();
    }
};

/// Drops a `#!` line, as Lua does with a file.
std::string_view strip_shebang(std::string_view text) {
    return text.starts_with("#!") ? text.substr(std::min(text.find('\n'), text.size())) : text;
}

/// Consumes `prefix`, a line number and `suffix` from `text`. Returns the number, or 0 on mismatch.
std::size_t consume_line_number(std::string_view& text, std::string_view prefix,
                                std::string_view suffix) {
    if (!text.starts_with(prefix)) {
        return 0;
    }
    std::size_t line = 0;
    const char* const end = text.data() + text.size();
    const std::string_view remainder(std::from_chars(text.data() + prefix.size(), end, line).ptr,
                                     end);
    if (line == 0 || !remainder.starts_with(suffix)) {
        return 0;
    }
    text = remainder.substr(suffix.size());
    return line;
}

}  // namespace

Sandbox::Sandbox(LuaState& state, ScriptBudget& budget, std::string name, std::size_t first_line)
    : state_(&state),
      budget_(&budget),
      name_(std::move(name)),
      line_offset_(std::max<std::size_t>(first_line, 1) - 1),
      lua_(state.begin_call(budget)) {
    *static_cast<Sandbox**>(lua_getextraspace(lua_)) = this;
    lua_sethook(lua_, handle_debug_hook, LUA_MASKLINE | LUA_MASKCOUNT, instructions_per_check);
}

Sandbox::~Sandbox() { state_->restore_snapshot(); }

lua_Integer Sandbox::get_allocation_serial(const void* block) const {
    return state_->get_allocation_serial(block);
}

void Sandbox::run_protected(const std::function<void(lua_State*)>& callback) {
    lua_pushcfunction(lua_, start_callback);
    lua_pushlightuserdata(lua_, const_cast<std::function<void(lua_State*)>*>(&callback));
    const int status = lua_pcall(lua_, 1, 0, 0);
    if (status == LUA_ERRMEM) {
        budget_->stop_for_memory();
    }
    if (budget_->is_stopped()) {
        throw budget_->make_limit_error(format_location(line_));
    }
    if (status != LUA_OK) {
        throw Error(line_ == 0 ? ErrorCode::syntax : ErrorCode::invalid_argument,
                    format_error_message());
    }
}

void Sandbox::handle_debug_hook(lua_State* lua, lua_Debug* event) {
    Sandbox& sandbox = get_sandbox(lua);
    ScriptBudget& budget = *sandbox.budget_;
    if (event->event == LUA_HOOKCOUNT ? budget.is_exhausted() : budget.is_stopped()) {
        // A count of 1 stops `__close` handlers immediately.
        lua_sethook(lua, handle_debug_hook, LUA_MASKCOUNT, 1);
        luaL_error(lua, "stopped");
    }
    if (event->event == LUA_HOOKLINE) {
        sandbox.line_ = static_cast<std::size_t>(std::max(event->currentline, 0));
    }
}

std::string Sandbox::format_location(std::size_t line) const {
    return fmt::format("{}:{}", name_, line_offset_ + std::max<std::size_t>(line, 1));
}

std::string Sandbox::format_error_message() const {
    if (lua_type(lua_, -1) != LUA_TSTRING) {
        return fmt::format("{}: the error is a {}, not text", format_location(line_),
                           luaL_typename(lua_, -1));
    }
    constexpr std::size_t max_message_bytes = 4096;
    std::string_view remainder = check_string(lua_, -1).substr(0, max_message_bytes);
    std::string message;
    while (const std::size_t line = consume_line_number(remainder, chunk_prefix, ": ")) {
        message += format_location(line) + ": ";
    }
    if (message.empty()) {
        message = format_location(line_) + ": ";
    }
    // The compiler names a second line, as in "(to close 'if' at line 3)".
    constexpr std::string_view line_marker = " at line ";
    if (const std::size_t marker_offset = remainder.find(line_marker);
        line_ == 0 && marker_offset != std::string_view::npos) {
        message += printable(remainder.substr(0, marker_offset));
        remainder.remove_prefix(marker_offset);
        if (const std::size_t line = consume_line_number(remainder, line_marker, "")) {
            message += fmt::format("{}{}", line_marker, line_offset_ + line);
        }
    }
    return message + printable(remainder);
}

void push_source(lua_State* lua, std::string_view text) {
    ChunkReader reader{strip_shebang(text)};
    if (lua_load(lua, ChunkReader::read_block, &reader, chunk_name, "t") != LUA_OK) {
        lua_error(lua);
    }
}

std::string dump_bytecode(lua_State* lua) {
    std::string bytecode;
    const auto append_block = [](lua_State* /*lua*/, const void* block, std::size_t size,
                                 void* output) {
        static_cast<std::string*>(output)->append(static_cast<const char*>(block), size);
        return 0;
    };
    lua_dump(lua, append_block, &bytecode, 0);
    return bytecode;
}

void push_bytecode(lua_State* lua, std::string_view bytecode) {
    if (luaL_loadbufferx(lua, bytecode.data(), bytecode.size(), chunk_name, "b") != LUA_OK) {
        lua_error(lua);
    }
}

void push_function(lua_State* lua, lua_CFunction function, int upvalue_count) {
    lua_pushcfunction(lua, function);
    lua_insert(lua, -upvalue_count - 1);
    lua_pushcclosure(lua, dispatch_call, upvalue_count + 1);
}

void set_functions(lua_State* lua, NativeFunctions functions) {
    for (const NativeFunction& function : functions) {
        push_function(lua, function.implementation);
        lua_setfield(lua, -2, function.name);
    }
}

void remove_fields(lua_State* lua, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, name);
    }
}

void define_type(lua_State* lua, const char* name, NativeFunctions metamethods) {
    luaL_newmetatable(lua, name);
    set_functions(lua, metamethods);
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 1);
}

std::string_view check_string(lua_State* lua, int index) {
    std::size_t size = 0;
    const char* text = luaL_checklstring(lua, index, &size);
    return {text, size};
}

}  // namespace worldtree::lua
