#include "text/text_utils.hpp"

namespace worldtree::content {

std::string to_ascii_lowercase(std::string_view text) {
    std::string lowercase(text);
    for (char& character : lowercase) {
        if (character >= 'A' && character <= 'Z') {
            character = static_cast<char>(character - 'A' + 'a');
        }
    }
    return lowercase;
}

}  // namespace worldtree::content
