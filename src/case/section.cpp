#include "case/section.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace pliant {

std::string Section::place(std::string_view key) const {
  return place_of(has(key) ? *table_->get(key) : *table_, *file_);
}

void Section::refuse(std::string_view key, const std::string& fault,
                     const std::string& cure) const {
  throw InputError(place(key), fault, cure);
}

std::string_view Section::one_of(std::initializer_list<std::string_view> keys) const {
  std::string_view given;
  for (const std::string_view key : keys) {
    if (!has(key)) continue;
    if (!given.empty())
      refuse(key, fmt::format("`{}` and `{}` exclude each other", given, key), "keep one of them");
    given = key;
  }
  return given;
}

Section Section::section(std::string_view key) const {
  return {*(*table_)[key].as_table(), *file_, *parameters_};
}

std::vector<Section> Section::sections(std::string_view key) const {
  std::vector<Section> list;
  if (!has(key)) return list;
  for (toml::node& item : *(*table_)[key].as_array())
    list.emplace_back(*item.as_table(), *file_, *parameters_);
  return list;
}

void Section::read_parameters(Constants& known) const {
  if (!has("parameters")) return;
  const Section named = section("parameters");
  constexpr size_t kMostParameters = 1'000;
  if (named.table_->size() > kMostParameters) {
    refuse("parameters", fmt::format("there are over {} parameters", kMostParameters),
           "write some of them as plain numbers");
  }
  // In the order of the file, so that one may use those above it.
  std::vector<toml::key> names;
  for (const auto& entry : *named.table_) names.push_back(entry.first);
  std::ranges::stable_sort(names, {}, [&](const toml::key& name) {
    return std::pair((*named.table_)[name].is_string(), name.source().begin.line);
  });
  for (const toml::key& key : names) {
    const std::string name(key.str());
    if (!Expression::is_free_name(name)) {
      named.refuse(
          name, fmt::format("a parameter cannot be called '{}'", name),
          "use letters, digits and _, and not x, y, z, t, pi, xmin...zmax or a function's name");
    }
    const double value = named.number(name);
    named.set(name, known[name] = value);
  }
}

std::vector<std::string> Section::texts(std::string_view key) const {
  std::vector<std::string> list;
  for (const toml::node& item : *(*table_)[key].as_array()) list.emplace_back(item.value_or(""));
  return list;
}

void Section::set(std::string_view key, const std::string& text) const {
  table_->insert_or_assign(key, text);
}

void Section::set(std::string_view key, double number) const {
  table_->insert_or_assign(key, number);
}

void Section::set_flag(std::string_view key, bool flag) const {
  table_->insert_or_assign(key, flag);
}

void Section::add_table(std::string_view key) const { table_->insert(key, toml::table()); }

std::int64_t Section::integer(std::string_view key, std::int64_t least, std::int64_t most) const {
  const auto value = (*table_)[key].value_or(std::int64_t{0});
  if (value < least || value > most) {
    refuse(key, fmt::format("{} = {} is out of range", key, value),
           fmt::format("it must lie from {} to {}", least, most));
  }
  return value;
}

Quantity Section::quantity_of(const toml::node& node) const {
  Quantity quantity{.place = place_of(node, *file_)};
  if (node.is_string()) quantity.text = node.value_or("");
  if (node.is_integer()) quantity.number = static_cast<double>(node.as_integer()->get());
  if (node.is_floating_point()) quantity.number = node.as_floating_point()->get();
  if (!(std::abs(quantity.number) < 1e100) || (quantity.text.empty() && !node.is_number())) {
    throw InputError(quantity.place, "the value is not a finite number",
                     "give a number below 1e100, or an expression");
  }
  return quantity;
}

double Section::value_of(const Quantity& quantity) const {
  if (quantity.text.empty()) return quantity.number;
  return Expression(quantity.text, *parameters_, quantity.place).as_constant();
}

double Section::number(std::string_view key) const { return value_of(quantity(key)); }

std::optional<double> Section::positive(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const double value = number(key);
  if (value < 1e-100)
    refuse(key, fmt::format("{} = {:g} is not positive", key, value), "it must be above 0");
  return value;
}

std::vector<double> Section::numbers(std::string_view key) const {
  std::vector<double> list;
  for (const Quantity& component : quantities(key).components) list.push_back(value_of(component));
  return list;
}

Vec3 Section::vector(std::string_view key) const {
  Vec3 value = Vec3::Zero();
  std::ranges::copy(numbers(key), value.begin());
  return value;
}

Vec3 Section::direction(std::string_view key) const {
  const Vec3 value = vector(key);
  if (value.norm() == 0)
    refuse(key, fmt::format("{} has no direction", key), "give a vector that is not zero");
  return value.normalized();
}

Quantity Section::quantity(std::string_view key) const { return quantity_of(*table_->get(key)); }

Quantities Section::quantities(std::string_view key) const {
  Quantities list{.place = place(key)};
  if (!has(key)) return list;
  for (const toml::node& item : *(*table_)[key].as_array())
    list.components.push_back(quantity_of(item));
  return list;
}

}  // namespace pliant
