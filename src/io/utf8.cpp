#include "io/utf8.hpp"

#include <bit>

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

}  // namespace

std::vector<std::string_view> utf8_characters(std::string_view text) {
  std::vector<std::string_view> characters;
  while (!text.empty()) {
    const size_t size = first_character_size(text);
    characters.push_back(size == 0 ? "\uFFFD" : text.substr(0, size));
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return characters;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  for (const std::string_view character : utf8_characters(text)) valid += character;
  return valid;
}

}  // namespace pliant
