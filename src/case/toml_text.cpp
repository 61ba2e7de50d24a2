#include "case/toml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/error.hpp"
#include "io/files.hpp"

namespace pliant {
namespace {

// Where the part of a key that starts at `at` ends, with the blanks around it. At `at` if none
// does.
size_t end_of_key_part(std::string_view text, size_t at) {
  const auto after_blanks = [&](size_t k) {
    return std::min(text.find_first_not_of(" \t", k), text.size());
  };
  const size_t start = after_blanks(at);
  size_t end = start;
  if (const char quote = start < text.size() ? text[start] : 0; quote == '"' || quote == '\'') {
    for (++end; end < text.size() && text[end] != quote; ++end)
      end += quote == '"' && text[end] == '\\';
    return after_blanks(end + 1);
  }
  const auto is_of_key = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
  while (end < text.size() && is_of_key(text[end])) ++end;
  return end == start ? at : after_blanks(end);
}

}  // namespace

std::string read_toml_text(const std::filesystem::path& path) {
  constexpr size_t kMostTomlBytes = 1 << 20;
  if (size_of(path) <= kMostTomlBytes) return read_file(path);
  throw InputError(path, "this is too large for a case or any other TOML file",
                   "those have at most 1 MiB, and name their meshes and tables");
}

// Every dot is tried, so that strings and comments need not be told from keys.
void require_short_keys(std::string_view text, const std::string& file) {
  std::map<size_t, int> parts_before;  // the dots still to come
  for (size_t dot = text.find('.'); dot != text.npos; dot = text.find('.', dot + 1)) {
    const int parts = parts_before[dot] + 1;
    parts_before.erase(dot);
    if (parts >= kMostKeyParts) {
      throw InputError(
          fmt::format("{}:{}", file, 1 + std::ranges::count(text.substr(0, dot), '\n')),
          fmt::format("a key has over {} parts", kMostKeyParts), "shorten it");
    }
    const size_t next = end_of_key_part(text, dot + 1);
    if (next > dot + 1 && text.substr(next).starts_with('.'))
      parts_before[next] = std::max(parts_before[next], parts);
  }
}

}  // namespace pliant
