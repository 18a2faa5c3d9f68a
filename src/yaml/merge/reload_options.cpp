#include "worldtree/reload_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "worldtree/text.hpp"

namespace worldtree {

UpdateOptions parse_reload_options(std::string_view arguments) {
    std::string text(arguments);
    std::ranges::replace(text, '=', ' ');
    std::istringstream stream(text);
    UpdateOptions options;
    for (std::string option; stream >> option;) {
        if (option == "--prefer") {
            std::string value;
            stream >> value;
            if (value != "source" && value != "world") {
                throw Error(ErrorCode::invalid_argument,
                            "--prefer must be source or world, got " + in_quotes(value));
            }
            options.prefer = value == "source" ? Prefer::source : Prefer::world;
        } else if (option == "--allow-removals") {
            options.allow_removals = true;
        } else {
            throw Error(ErrorCode::invalid_argument,
                        fmt::format("unknown option {}, expected --prefer or --allow-removals",
                                    in_quotes(option)));
        }
    }
    return options;
}

}  // namespace worldtree
