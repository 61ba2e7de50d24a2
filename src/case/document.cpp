#include "case/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <sstream>

#include "base/error.hpp"
#include "case/toml_text.hpp"

namespace pliant {
namespace {

constexpr std::string_view kSettingPrefix = "--set ";

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a.substr(0, 64)) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (std::tolower(letter) == std::tolower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

template <class Test>
bool is_list_of(const toml::node& node, size_t least, size_t most, Test test) {
  const toml::array* list = node.as_array();
  return list != nullptr && list->size() >= least && list->size() <= most &&
         std::all_of(list->begin(), list->end(), test);
}

// What the value should have been, or nothing if it is that.
std::string type_fault(const Key& key, const toml::node& value) {
  const auto is_number = [](const toml::node& n) { return n.is_number() || n.is_string(); };
  const auto is_whole = [](const toml::node& n) {
    return n.is_number() && n.value<std::int64_t>();
  };
  const auto unless = [](bool fits, const std::string& wanted) { return fits ? "" : wanted; };
  switch (key.type) {
    using enum Key::Type;
    case table:
    case parameters:
      return unless(value.is_table(), fmt::format("a table, written [{}] or {{ ... }}", key.path));
    case tables:
      return unless(is_list_of(value, key.fallback.empty() ? 0 : 1, SIZE_MAX,
                               [](const toml::node& n) { return n.is_table(); }),
                    fmt::format("a list of tables, each written [[{}]]", key.path));
    case text:
    case choice:
      return unless(value.is_string(), "text in quotes");
    case flag:
      return unless(value.is_boolean(), "true or false");
    case choices:
      return unless(
          is_list_of(value, 0, SIZE_MAX, [](const toml::node& n) { return n.is_string(); }),
          "a list of names in quotes");
    case integer:
      return unless(is_whole(value), "a whole number");
    case integers:
      return unless(is_list_of(value, 2, 3, is_whole), "a list of two or three whole numbers");
    case number:
      return unless(is_number(value), "a number, or an expression in quotes");
    case point:
    case numbers:
      return unless(is_list_of(value, 2, 3, is_number) || (key.type == point && value.is_table()),
                    "a list of two or three numbers");
    case list:
      return unless(is_list_of(value, 1, SIZE_MAX, is_number), "a list of numbers");
    case integer_or_list:
      return unless(is_whole(value) || is_list_of(value, 1, SIZE_MAX, is_whole),
                    "a whole number, or a list of them");
    case number_or_list:
      return unless(is_number(value) || is_list_of(value, 1, SIZE_MAX, is_number),
                    "a number, or a list of them");
  }
  return "";
}

void check_choice(const Key& key, const toml::node& value, const std::string& file) {
  const std::string word = value.value_or("");
  if (std::ranges::find(key.choices, word) != key.choices.end()) return;
  throw InputError(place_of(value, file), fmt::format("{} cannot be '{}'", key.path, word),
                   suggestion(word, key.choices));
}

void validate_table(toml::table& table, const std::string& prefix, const std::string& file,
                    std::span<const Key> all_keys) {
  std::vector<const Key*> keys;
  std::vector<std::string_view> names;
  for (const Key& key : all_keys) {
    if (!key.is_directly_under(prefix)) continue;
    keys.push_back(&key);
    names.push_back(key.path.substr(prefix.size()));
  }
  for (const auto& [name, value] : table) {
    if (std::ranges::find(names, name.str()) != names.end()) continue;
    throw InputError(place_of(value, file), fmt::format("unknown key '{}{}'", prefix, name.str()),
                     suggestion(name.str(), names));
  }
  for (size_t k = 0; k < keys.size(); ++k) {
    const Key& key = *keys[k];
    if (!table.contains(names[k]) && key.fallback == Key::kRequired) {
      throw InputError(
          prefix.empty() ? file : place_of(table, file), fmt::format("{} is missing", key.path),
          key.type == Key::Type::tables ? fmt::format("add a [[{}]] table", key.path)
          : key.choices.empty()
              ? fmt::format("add `{} = ...`", names[k])
              : fmt::format("add `{} = \"{}\"`", names[k], fmt::join(key.choices, "\" or \"")));
    }
    if (!table.contains(names[k]) && !key.fallback.empty()) {
      table.insert(names[k], *toml::parse(fmt::format("value = {}", key.fallback)).get("value"));
    }
    toml::node* value = table.get(names[k]);
    if (value == nullptr) continue;
    if (const std::string wanted = type_fault(key, *value); !wanted.empty()) {
      throw InputError(place_of(*value, file), fmt::format("{} has the wrong type", key.path),
                       "it must be " + wanted);
    }
    const std::string inner = std::string(key.path) + ".";
    if (key.type == Key::Type::choice) check_choice(key, *value, file);
    if (value->is_table() && key.type != Key::Type::parameters)
      validate_table(*value->as_table(), inner, file, all_keys);
    if (!value->is_array()) continue;
    for (toml::node& item : *value->as_array()) {
      if (key.type == Key::Type::choices) check_choice(key, item, file);
      if (item.is_table()) validate_table(*item.as_table(), inner, file, all_keys);
    }
  }
}

// Text needs no quotes on a command line.
toml::table parse_setting_value(const std::string& text, const std::string& source) {
  require_short_keys(text, source);
  try {
    return toml::parse("value = " + text, std::string_view(source));
  } catch (const toml::parse_error&) {
    std::ostringstream quoted;
    quoted << toml::table{{"value", text}};
    return parse_document(quoted.str(), source);
  }
}

size_t pick_item(const toml::array& list, const std::string& name, const std::string& source) {
  size_t number = list.size();
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (end == name.data() + name.size() && number < list.size()) return number;
  for (size_t k = 0; k < list.size(); ++k) {
    if (list[k].is_table() && (*list[k].as_table())["name"].value_or("") == name) return k;
  }
  throw InputError(
      source, fmt::format("the list has no item '{}'", name),
      fmt::format("it has {}; pick one by its name, or its number from 0", list.size()));
}

}  // namespace

std::string suggestion(std::string_view word, const std::vector<std::string_view>& known) {
  const auto distance = [&](std::string_view name) {
    return word.starts_with(name) && name.size() > 2 ? 1 : edit_distance(word, name);
  };
  const std::string_view nearest = std::ranges::min(known, {}, distance);
  const std::string list = fmt::format("known here: {}", fmt::join(known, ", "));
  return distance(nearest) <= std::max<size_t>(1, nearest.size() / 2)
             ? fmt::format("did you mean '{}'? {}", nearest, list)
             : list;
}

toml::table parse_document(const std::string& text, const std::string& file) {
  require_short_keys(text, file);
  try {
    return toml::parse(text, std::string_view(file));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}", file, error.source().begin.line),
                     fmt::format("not valid TOML: {}", error.description()),
                     "it must be UTF-8 text of `key = value` lines, with text in double quotes");
  }
}

toml::table read_document(const std::filesystem::path& path) {
  return parse_document(read_toml_text(path), path);
}

void apply_setting(toml::table& document, const std::string& setting) {
  const std::string source = std::string(kSettingPrefix) + setting;
  const size_t equals = setting.find('=');
  if (equals == setting.npos || equals == 0) {
    throw InputError(source, "a setting is KEY=VALUE",
                     "for example --set body.0.material.0.young=1e6");
  }
  if (std::count(setting.begin(), setting.begin() + equals, '.') > kMostKeyParts)
    throw InputError(source, "the key has too many parts", "shorten it");
  toml::table parsed = parse_setting_value(setting.substr(equals + 1), source);
  toml::node& value = *parsed.get("value");
  std::istringstream path(setting.substr(0, equals));
  toml::node* at = &document;
  for (std::string name; std::getline(path, name, '.');) {
    if (toml::array* list = at->as_array()) {
      const size_t item = pick_item(*list, name, source);
      if (path.eof())
        value.visit([&](auto& typed) { list->replace(list->cbegin() + item, std::move(typed)); });
      at = list->get(item);
    } else if (toml::table* table = at->as_table()) {
      if (path.eof()) move_into(*table, name, value);
      if (!table->contains(name))
        move_into(*table, name, *parse_setting_value("{}", source).get("value"));
      at = table->get(name);
    } else {
      throw InputError(source, fmt::format("there is no table to hold '{}'", name),
                       "shorten the key");
    }
  }
}

void validate(toml::table& document, const std::string& file, const std::string& prefix) {
  validate_table(document, prefix, file, case_keys());
}

void validate(toml::table& document, const std::string& file, std::span<const Key> keys) {
  validate_table(document, "", file, keys);
}

void move_into(toml::table& table, std::string_view key, toml::node& value) {
  value.visit([&](auto& typed) { table.insert_or_assign(key, std::move(typed)); });
}

std::string place_of(const toml::node& node, const std::string& file) {
  const toml::source_region& source = node.source();
  if (source.path == nullptr) return file;
  if (source.path->starts_with(kSettingPrefix)) return fmt::format("{}, {}", file, *source.path);
  return fmt::format("{}:{}", *source.path, source.begin.line);
}

std::string to_text(const toml::table& document) {
  std::ostringstream text;
  text << toml::toml_formatter(document, toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

}  // namespace pliant
