#include "io/mesh/xml_tags.hpp"

#include <charconv>
#include <map>

#include "io/scanner.hpp"

namespace pliant {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// A value in quotes may hold a >.
size_t end_of_tag(std::string_view bytes, size_t start) {
  size_t at = bytes.find_first_of("\"'>", start);
  while (at != kNowhere && bytes[at] != '>') {
    at = bytes.find(bytes[at], at + 1);
    if (at != kNowhere) at = bytes.find_first_of("\"'>", at + 1);
  }
  return at;
}

std::string as_utf8(unsigned code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const int more = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
  std::string bytes{static_cast<char>(0xFF80 >> more | code >> 6 * more)};
  for (int k = more - 1; k >= 0; --k) bytes += static_cast<char>(0x80 | (code >> 6 * k & 63));
  return bytes;
}

// Of what stands between & and ;. Empty if that is no entity.
std::string xml_entity(std::string_view name) {
  static const std::map<std::string_view, std::string> named{
      {"amp", "&"}, {"apos", "'"}, {"gt", ">"}, {"lt", "<"}, {"quot", "\""}};
  if (named.contains(name)) return named.at(name);
  if (!name.starts_with('#')) return "";
  const bool is_hex = name.starts_with("#x");
  unsigned code = 0;
  std::from_chars(name.data() + (is_hex ? 2 : 1), name.data() + name.size(), code,
                  is_hex ? 16 : 10);
  return code > 0 && code <= 0x10FFFF ? as_utf8(code) : "";
}

}  // namespace

std::optional<std::string_view> XmlTag::find(std::string_view attribute) const {
  for (std::string_view rest = text; rest.find_first_of("\"'") != kNowhere;) {
    const size_t open = rest.find_first_of("\"'"), close = rest.find(rest[open], open + 1);
    if (close == kNowhere) break;
    const std::string_view key = trimmed(rest.substr(0, rest.substr(0, open).find('=')));
    if (key.substr(key.find_last_of(" \t\r\n") + 1) == attribute)
      return trimmed(rest.substr(open + 1, close - open - 1));
    rest.remove_prefix(close + 1);
  }
  return std::nullopt;
}

std::vector<XmlTag> xml_tags(std::string_view bytes, std::string_view last) {
  std::vector<XmlTag> tags;
  for (size_t start = bytes.find('<'), end = 0; start != kNowhere; start = bytes.find('<', end)) {
    const bool is_comment = bytes.substr(start).starts_with("<!--");
    end = is_comment ? bytes.find("-->", start) : end_of_tag(bytes, start);
    if (end == kNowhere) break;
    if (is_comment) continue;
    tags.push_back({bytes.substr(start, end + 1 - start), start});
    if (tags.back().name() == last) break;
  }
  return tags;
}

std::string xml_unescaped(std::string_view text) {
  constexpr size_t kLongestEntity = 10;
  std::string plain;
  while (!text.empty()) {
    const size_t end = text[0] == '&' ? text.substr(0, kLongestEntity).find(';') : kNowhere;
    const std::string entity = end == kNowhere ? "" : xml_entity(text.substr(1, end - 1));
    plain += entity.empty() ? text.substr(0, 1) : entity;
    text.remove_prefix(entity.empty() ? 1 : end + 1);
  }
  return plain;
}

}  // namespace pliant
