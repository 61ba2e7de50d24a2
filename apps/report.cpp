#include "report.hpp"

namespace pliant {
namespace {

std::string inline_text(const Json& value) {
  if (value.is_number_float()) return fmt::format("{:.8g}", value.get<double>());
  if (value.is_string()) return value.get<std::string>();
  if (value.is_null()) return "unknown";
  if (!value.is_array()) return value.dump();
  std::vector<std::string> items;
  for (const Json& item : value) items.push_back(inline_text(item));
  if (items.size() > 40) items = {items[0], items[1], "...", items.back()};
  return fmt::format("[{}]", fmt::join(items, ", "));
}

void append_lines(const Json& object, size_t depth, std::string& text) {
  for (const auto& [key, value] : object.items()) {
    // Warnings have gone to stderr, and the provenance is for the record.
    const bool is_elsewhere = depth == 0 && (key == "warnings" || key == "provenance");
    if ((value.is_structured() && value.empty()) || is_elsewhere) continue;
    text += fmt::format("{:{}}{}:{}\n", "", 2 * depth, key,
                        value.is_object() ? "" : " " + inline_text(value));
    if (value.is_object()) append_lines(value, depth + 1, text);
  }
}

}  // namespace

std::string as_lines(const Json& report) {
  std::string text;
  append_lines(report, 0, text);
  return text;
}

}  // namespace pliant
