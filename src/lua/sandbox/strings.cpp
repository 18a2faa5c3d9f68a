// The `string` library, with searches that are limited by the budget.

#include <algorithm>
#include <cstring>

#include "lua/sandbox/pattern.hpp"
#include "lua/sandbox/sandbox.hpp"

namespace worldtree::lua {
namespace {

using CaptureSpan = LuaPattern::CaptureSpan;

/// Iterates over the matches of `pattern` in `subject`.
class PatternSearch {
public:
    PatternSearch(lua_State* lua, std::string_view subject, std::string_view pattern,
                  bool may_anchor)
        : lua_(lua),
          subject_(subject),
          is_anchored_(may_anchor && pattern.starts_with('^')),
          pattern_(pattern.substr(is_anchored_ ? 1 : 0), get_budget(lua)) {}

    /// Returns the first match at or after `start` that does not end at `previous_end`.
    std::optional<CaptureSpan> find_next(std::size_t start,
                                         std::optional<std::size_t> previous_end = {}) {
        if (is_anchored_ && previous_end) {
            return std::nullopt;
        }
        for (const std::size_t max_start = is_anchored_ ? start : subject_.size();
             start <= std::min(max_start, subject_.size()); ++start) {
            if (const auto end = pattern_.match_at(subject_, start); end && end != previous_end) {
                return full_match_ = {start, *end};
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::size_t get_capture_count() const { return pattern_.get_captures().size(); }
    /// Capture 0 is the full match, as is capture 1 if the pattern has no captures.
    void push_capture(std::size_t capture_number) const {
        if (capture_number > std::max<std::size_t>(get_capture_count(), 1)) {
            throw_invalid_argument("invalid capture index %{} in replacement string",
                                   capture_number);
        }
        const bool is_full_match = capture_number == 0 || get_capture_count() == 0;
        const auto span = is_full_match ? full_match_ : pattern_.get_captures()[capture_number - 1];
        luaL_checkstack(lua_, 1, nullptr);
        if (span.is_position) {
            lua_pushinteger(lua_, static_cast<lua_Integer>(span.start) + 1);
        } else {
            push_text(lua_, subject_.substr(span.start, span.end - span.start));
        }
    }
    [[nodiscard]] int push_captures() const {
        const std::size_t count = std::max<std::size_t>(get_capture_count(), 1);
        for (std::size_t capture_number = 1; capture_number <= count; ++capture_number) {
            push_capture(capture_number);
        }
        return static_cast<int>(count);
    }

private:
    lua_State* lua_;
    std::string_view subject_;
    bool is_anchored_;
    LuaPattern pattern_;
    CaptureSpan full_match_;
};

/// Converts the third argument to a zero-based offset, which may be past the end of `subject`.
std::size_t read_start_offset(lua_State* lua, std::string_view subject) {
    const lua_Integer start = luaL_optinteger(lua, 3, 1);
    return static_cast<std::size_t>(
        std::max<lua_Integer>(start < 0 ? std::ssize(subject) + start : start - 1, 0));
}

int push_span(lua_State* lua, CaptureSpan span) {
    lua_pushinteger(lua, static_cast<lua_Integer>(span.start) + 1);
    lua_pushinteger(lua, static_cast<lua_Integer>(span.end));
    return 2;
}

int push_no_match(lua_State* lua) {
    lua_pushnil(lua);
    return 1;
}

int find_substring(lua_State* lua, std::string_view subject, std::string_view substring) {
    const std::size_t start = read_start_offset(lua, subject);
    if (start > subject.size()) {
        return push_no_match(lua);
    }
    // `memmem` takes linear time, and `find` may not.
    const auto* match_start = static_cast<const char*>(
        memmem(subject.data() + start, subject.size() - start, substring.data(), substring.size()));
    if (match_start == nullptr) {
        return push_no_match(lua);
    }
    const auto offset = static_cast<std::size_t>(match_start - subject.data());
    return push_span(lua, {offset, offset + substring.size()});
}

int find_pattern(lua_State* lua) {
    const std::string_view subject = check_string(lua, 1);
    const std::string_view pattern = check_string(lua, 2);
    if (lua_toboolean(lua, 4) != 0 ||
        pattern.find_first_of("^$*+?.([%-") == std::string_view::npos) {
        return find_substring(lua, subject, pattern);
    }
    PatternSearch search(lua, subject, pattern, true);
    const std::optional<CaptureSpan> match_span = search.find_next(read_start_offset(lua, subject));
    if (!match_span) {
        return push_no_match(lua);
    }
    const int pushed_count = push_span(lua, *match_span);
    return pushed_count + (search.get_capture_count() > 0 ? search.push_captures() : 0);
}

int match_pattern(lua_State* lua) {
    const std::string_view subject = check_string(lua, 1);
    PatternSearch search(lua, subject, check_string(lua, 2), true);
    return search.find_next(read_start_offset(lua, subject)) ? search.push_captures()
                                                             : push_no_match(lua);
}

/// Its upvalues after the first are the subject, the pattern, the start and the last match's end.
int get_next_match(lua_State* lua) {
    const int start_upvalue = lua_upvalueindex(4);
    const int previous_end_upvalue = lua_upvalueindex(5);
    const auto read_offset = [&](int index) {
        return static_cast<std::size_t>(lua_tointeger(lua, index));
    };
    PatternSearch search(lua, check_string(lua, lua_upvalueindex(2)),
                         check_string(lua, lua_upvalueindex(3)), false);
    const bool is_first = lua_isnil(lua, previous_end_upvalue);
    const std::size_t start = read_offset(is_first ? start_upvalue : previous_end_upvalue);
    const auto match_span = search.find_next(start, is_first ? std::nullopt : std::optional(start));
    if (!match_span) {
        return 0;
    }
    lua_pushinteger(lua, static_cast<lua_Integer>(match_span->end));
    lua_replace(lua, previous_end_upvalue);
    return search.push_captures();
}

int iterate_matches(lua_State* lua) {
    const std::size_t start = read_start_offset(lua, check_string(lua, 1));
    check_string(lua, 2);
    lua_settop(lua, 2);
    lua_pushinteger(lua, static_cast<lua_Integer>(start));
    lua_pushnil(lua);
    push_function(lua, get_next_match, 4);
    return 1;
}

void add_template(lua_State* lua, const PatternSearch& search, luaL_Buffer& result) {
    const std::string_view text = check_string(lua, 3);
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        get_budget(lua).count_step();
        if (text[offset] != '%' || (++offset < text.size() && text[offset] == '%')) {
            luaL_addlstring(&result, &text[offset], 1);
        } else if (offset < text.size() && text[offset] >= '0' && text[offset] <= '9') {
            search.push_capture(static_cast<std::size_t>(text[offset] - '0'));
            luaL_addvalue(&result);
        } else {
            throw_invalid_argument("invalid use of '%' in replacement string");
        }
    }
}

void add_replacement(lua_State* lua, const PatternSearch& search, luaL_Buffer& result) {
    get_budget(lua).count_step();
    if (lua_isfunction(lua, 3)) {
        lua_pushvalue(lua, 3);
        lua_call(lua, search.push_captures(), 1);
    } else if (lua_istable(lua, 3)) {
        search.push_capture(1);
        lua_gettable(lua, 3);
    } else {
        return add_template(lua, search, result);
    }
    if (lua_toboolean(lua, -1) == 0) {
        lua_pop(lua, 1);
        search.push_capture(0);
    } else if (lua_isstring(lua, -1) == 0) {
        throw_invalid_argument("invalid replacement value (a {})", luaL_typename(lua, -1));
    }
    luaL_addvalue(&result);
}

int substitute_matches(lua_State* lua) {
    const std::string_view subject = check_string(lua, 1);
    PatternSearch search(lua, subject, check_string(lua, 2), true);
    luaL_argexpected(lua, lua_isstring(lua, 3) || lua_istable(lua, 3) || lua_isfunction(lua, 3), 3,
                     "string/function/table");
    const lua_Integer max_count = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    lua_Integer count = 0;
    std::size_t copied_bytes = 0;
    for (; count < max_count; ++count) {
        const auto match_span =
            count == 0 ? search.find_next(0) : search.find_next(copied_bytes, copied_bytes);
        if (!match_span) {
            break;
        }
        luaL_addlstring(&result, subject.data() + copied_bytes, match_span->start - copied_bytes);
        add_replacement(lua, search, result);
        copied_bytes = match_span->end;
    }
    luaL_addlstring(&result, subject.data() + copied_bytes, subject.size() - copied_bytes);
    luaL_pushresult(&result);
    lua_pushinteger(lua, count);
    return 2;
}

/// Calls Lua's own function, which is the second upvalue.
int call_original(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(2))(lua); }

/// Short-circuits repetition of empty strings, the only case that the memory limit does not bound.
int repeat_string(lua_State* lua) {
    if (check_string(lua, 1).empty() && check_string(lua, 3, "").empty()) {
        luaL_checkinteger(lua, 2);
        lua_settop(lua, 1);
        return 1;
    }
    return call_original(lua);
}

int format_string_value(lua_State* lua) {
    const std::string_view text = check_string(lua, 1);
    for (std::size_t offset = text.find('%'); offset < text.size();
         offset = text.find('%', offset + 1)) {
        offset = std::min(text.find_first_not_of("-+ #.0123456789", offset + 1), text.size());
        if (text.substr(offset).starts_with('p')) {
            throw_invalid_argument("scripts cannot use %p");
        }
    }
    for (int index = 2; index <= lua_gettop(lua); ++index) {
        if (lua_type(lua, index) > LUA_TSTRING) {
            push_as_text(lua, index);
            lua_replace(lua, index);
        }
    }
    return call_original(lua);
}

}  // namespace

void open_strings(lua_State* lua) {
    luaopen_string(lua);  // Methods of strings are looked up in this same table.
    remove_fields(lua, {"dump", "pack", "packsize", "unpack"});
    set_functions(lua, {{"find", find_pattern},
                        {"match", match_pattern},
                        {"gmatch", iterate_matches},
                        {"gsub", substitute_matches}});
    for (const NativeFunction& function :
         NativeFunctions{{"rep", repeat_string}, {"format", format_string_value}}) {
        lua_getfield(lua, -1, function.name);
        push_function(lua, function.implementation, 1);
        lua_setfield(lua, -2, function.name);
    }
    lua_setglobal(lua, "string");
}

}  // namespace worldtree::lua
