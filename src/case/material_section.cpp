#include "case/material_section.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "case/body_section.hpp"
#include "case/material_file.hpp"
#include "material/registered_law.hpp"

namespace pliant {
namespace {

toml::table read_material_file(const std::filesystem::path& path) {
  toml::table keys = read_document(path);
  if (keys.contains("format") && keys["format"].value_or(0) != kMaterialFormat) {
    throw InputError(place_of(*keys.get("format"), path),
                     "the material is of a format that this version does not know",
                     "use a newer Pliant");
  }
  keys.erase("format");
  if (keys.empty()) throw InputError(path, "the file holds no material", "add `law = ...`");
  for (const char* key : {"body", "material", "include", "in"}) {
    if (!keys.contains(key)) continue;
    throw InputError(place_of(*keys.get(key), path),
                     fmt::format("a material file cannot have `{}`", key),
                     "it holds the keys of one law, such as `law` and `young`, with no heading");
  }
  return keys;
}

void add_lacking(toml::table& table, toml::table& others) {
  for (auto&& [key, value] : others) {
    toml::node* own = table.get(key);
    if (own == nullptr) move_into(table, key.str(), value);
    if (own != nullptr && own->is_table() && value.is_table())
      add_lacking(*own->as_table(), *value.as_table());
  }
}

std::vector<toml::table*> tables_in(toml::table& table, std::string_view key) {
  std::vector<toml::table*> tables;
  if (toml::array* list = table[key].as_array()) {
    for (toml::node& item : *list) {
      if (item.is_table()) tables.push_back(item.as_table());
    }
  }
  return tables;
}

LawRecipe read_recipe(const Section& section, const Constants& parameters) {
  if (!section.has("law"))
    section.set("law", section.has("formula") ? "formula" : "stable_neo_hookean");
  LawRecipe recipe{.name = section.text("law"),
                   .knots = section.numbers("knots"),
                   .curvatures = section.numbers("curvatures"),
                   .formula = section.text("formula"),
                   .parameters = parameters,
                   .alpha = section.number("alpha"),
                   .barrier = section.flag("barrier")};
  const auto read = [&](std::string_view key) {
    if (section.has(key)) recipe.numbers[std::string(key)] = section.number(key);
  };
  read("young");
  read("poisson");
  for (const LawEntry& entry : law_entries()) std::ranges::for_each(entry.numbers, read);
  return recipe;
}

}  // namespace

void include_materials(toml::table& document, const std::filesystem::path& case_path) {
  const std::string file = case_path;
  const Constants none;
  for (toml::table* body : tables_in(document, "body")) {
    for (toml::table* material : tables_in(*body, "material")) {
      if (!(*material)["include"].is_string()) continue;
      toml::table keys =
          read_material_file(find_file({*material, file, none}, "include", case_path));
      material->erase("include");
      add_lacking(*material, keys);
    }
  }
}

Material read_material(const Section& section, const Constants& parameters, bool needs_mass) {
  Constants known = parameters;
  const Section keys = section.with(known);
  keys.read_parameters(known);
  Law law =
      make_law(read_recipe(keys, known), [&](std::string_view key) { return keys.place(key); });
  const double density = keys.has("density") ? keys.number("density") : 0;
  if (density < 0 || (needs_mass && density == 0)) {
    keys.refuse("density", "the material needs a positive density",
                "gravity, motion and modes all depend on it; water has density = 1000");
  }
  return {std::move(law), density};
}

Material named_material(const std::string& name_or_file, const std::vector<std::string>& settings,
                        double young, double poisson) {
  const bool is_file = name_or_file.find_first_of("./") != std::string::npos;
  toml::table keys = is_file ? read_material_file(name_or_file)
                             : toml::table{{"law", law_entry(name_or_file, "the law").name}};
  for (const std::string& setting : settings) apply_setting(keys, setting);
  validate(keys, name_or_file, "body.material.");
  const Constants none;
  const Section section(keys, name_or_file, none);
  for (const char* key : {"include", "in"}) {
    if (section.has(key))
      section.refuse(key, fmt::format("`{}` belongs in a case", key), "remove it");
  }
  const auto has = [&](std::string_view key) { return section.has(key); };
  if (!is_file && !has("formula") && !has("knots") && find_registered(name_or_file) == nullptr &&
      std::ranges::none_of(law_entry(name_or_file, "the law").numbers, has)) {
    keys.insert("young", young);
    keys.insert("poisson", poisson);
  }
  return read_material(section, none, false);
}

}  // namespace pliant
