#include "io/picture/label.hpp"

#include <bit>
#include <vector>

namespace pliant {
namespace {

// The bytes of the first character; 0 if it is malformed.
size_t first_character_size(std::string_view text) {
  constexpr char32_t kLeastOfSize[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t size = std::countl_one(lead);
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  char32_t code = lead & (0x7fU >> size);
  for (const unsigned char next : text.substr(1, size - 1)) {
    if (std::countl_one(next) != 1) return 0;
    code = code << 6 | (next & 0x3fU);
  }
  const bool is_reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
  return code < kLeastOfSize[size] || code > 0x10ffff || is_reserved ? 0 : size;
}

std::vector<std::string_view> label_characters(std::string_view text) {
  std::vector<std::string_view> characters;
  while (!text.empty()) {
    const size_t size = first_character_size(text);
    characters.push_back(size == 0 ? "\uFFFD" : text.substr(0, size));
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return characters;
}

// Of DejaVu Sans, the widest of the usual fonts, and for a font size of 1.
double character_width(std::string_view character) {
  const auto is_in = [&](std::string_view set) { return set.find(character) != set.npos; };
  if (character.size() > 1) return character.size() == 2 ? 0.8 : 1.05;
  if (is_in(" !'(),-./:;I[]fijlrt|")) return 0.4;
  if (is_in("%@MWmw")) return 1;
  return is_in("0123456789_*abcdeghknopqsuvxyz") ? 0.64 : 0.84;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  for (const std::string_view character : label_characters(text)) valid += character;
  return valid;
}

double label_width(std::string_view text, double font_size) {
  double width = 0;
  for (const std::string_view character : label_characters(text))
    width += font_size * character_width(character);
  return width;
}

std::string label_within(std::string_view text, double width, double font_size) {
  if (label_width(text, font_size) <= width) return std::string(text);
  const std::vector<std::string_view> characters = label_characters(text);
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
