#include "io/picture/label.hpp"

#include "io/utf8.hpp"

namespace pliant {
namespace {

// Of DejaVu Sans, the widest of the usual fonts, and for a font size of 1.
double character_width(std::string_view character) {
  const auto is_in = [&](std::string_view set) { return set.find(character) != set.npos; };
  if (character.size() > 1) return character.size() == 2 ? 0.8 : 1.05;
  if (is_in(" !'(),-./:;I[]fijlrt|")) return 0.4;
  if (is_in("%@MWmw")) return 1;
  return is_in("0123456789_*abcdeghknopqsuvxyz") ? 0.64 : 0.84;
}

}  // namespace

double label_width(std::string_view text, double font_size) {
  double width = 0;
  for (const std::string_view character : utf8_characters(text))
    width += font_size * character_width(character);
  return width;
}

std::string label_within(std::string_view text, double width, double font_size) {
  if (label_width(text, font_size) <= width) return std::string(text);
  const std::vector<std::string_view> characters = utf8_characters(text);
  std::string head, tail;
  double room = width / font_size - character_width("…");
  for (size_t first = 0, last = characters.size() - 1; first < last; ++first, --last) {
    room -= character_width(characters[first]) + character_width(characters[last]);
    if (room < 0) break;
    head += characters[first];
    tail.insert(0, characters[last]);
  }
  return head + "…" + tail;
}

}  // namespace pliant
