#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "core/values/identifier_validation.hpp"
#include "core/values/text_map.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {

/// Registry of the functions that saved data refers to by name.
template <class Function>
class FunctionRegistry {
public:
    /// `description` names the function category in error messages.
    explicit FunctionRegistry(std::string_view description) : description_(description) {}

    /// An empty `function` removes the definition of `name`.
    void define_function(std::string_view name, Function function) {
        validate_identifier(description_, name);
        functions_.erase(name);
        if (function) {
            functions_.emplace(name, std::make_shared<const Function>(std::move(function)));
        }
    }

    [[nodiscard]] bool contains(std::string_view name) const { return functions_.contains(name); }

    /// Throws if `name` is undefined. Ownership is shared, so a running function can be replaced.
    [[nodiscard]] std::shared_ptr<const Function> get_function(std::string_view name) const {
        const auto iterator = functions_.find(name);
        if (iterator == functions_.end()) {
            throw_error(ErrorCode::not_found, "the {} {} is not defined", description_,
                        in_quotes(name));
        }
        return iterator->second;
    }

private:
    std::string_view description_;
    TextMap<std::shared_ptr<const Function>> functions_;
};

}  // namespace worldtree::detail
