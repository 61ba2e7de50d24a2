#pragma once

#include <string>
#include <string_view>
#include <vector>

// A user's text, such as a file's name, may be in any encoding. Both functions give U+FFFD for each
// byte that is no part of a character that XML allows in UTF-8.
namespace pliant {

std::vector<std::string_view> utf8_characters(std::string_view text);
std::string valid_utf8(std::string_view text);

}  // namespace pliant
