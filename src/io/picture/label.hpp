#pragma once

#include <string>
#include <string_view>

// A user's text in a picture, such as a file's name, may be of any length and any encoding.
namespace pliant {

// In pixels. The viewer chooses the font, so this errs on the wide side.
double label_width(std::string_view text, double font_size = 13);

// With "…" in place of as much of its middle as does not fit.
std::string label_within(std::string_view text, double width, double font_size = 13);

}  // namespace pliant
