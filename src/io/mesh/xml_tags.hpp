#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// As much of XML as a .vtu needs. XML parsers refuse those that end in raw bytes.
namespace pliant {

struct XmlTag {
  std::string_view text;  // from < to >
  size_t start = 0;

  size_t end() const { return start + text.size(); }
  std::string_view name() const { return text.substr(1, text.find_first_of(" \t\r\n/>", 2) - 1); }
  bool is_empty() const { return text.ends_with("/>"); }

  std::optional<std::string_view> find(std::string_view attribute) const;
  std::string_view operator[](std::string_view attribute) const {
    return find(attribute).value_or("");
  }
};

// Opening and closing ones, up to the first that is named `last`.
std::vector<XmlTag> xml_tags(std::string_view bytes, std::string_view last);

// With &lt;, &#233; and the like replaced by their characters.
std::string xml_unescaped(std::string_view text);

}  // namespace pliant
