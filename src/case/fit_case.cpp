#include "case/fit_case.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "case/section.hpp"
#include "io/files.hpp"

namespace pliant {
namespace {

constexpr int kFitFormat = 1;

std::span<const Key> fit_keys() {
  using enum Key::Type;
  constexpr auto kRequired = Key::kRequired;
  static const std::vector<Key> keys{
      {"format", integer, "1"},
      {"law", text},
      {"formula", text},
      {"barrier", flag, "false"},
      {"hold", parameters, "{}"},
      {"start", parameters, "{}"},
      {"smoothness", number, "1"},
      {"density", number},
      {"assume", choice, "", {"nominal", "true"}},
      {"refinement", number, "1"},

      {"sample", table},
      {"sample.radius", number, kRequired},
      {"sample.thickness", number, kRequired},
      {"sample.base", choice, kRequired, {"bonded", "sliding"}},

      {"poke", tables},
      {"poke.tip", choice, kRequired, {"sphere", "flat"}},
      {"poke.radius", number, kRequired},
      {"poke.edge_radius", number},
      {"poke.table", text},
      {"poke.depth", number},

      {"test", tables},
      {"test.kind", choice, kRequired, {kExperimentKinds.begin() + 1, kExperimentKinds.end()}},
      {"test.table", text},
      {"test.stretch", numbers},
  };
  return keys;
}

double number_between(const Section& section, std::string_view key, double least, double most,
                      std::string_view why = "") {
  const double value = section.number(key);
  if (value < least * (1 - 1e-9) || value > most * (1 + 1e-9)) {
    section.refuse(key, fmt::format("{} = {:g} is out of range", key, value),
                   fmt::format("it must lie from {:g} to {:g}{}", least, most, why));
  }
  return value;
}

Puck read_puck(const Section& sample) {
  const double radius = *sample.positive("radius");
  return {radius,
          number_between(sample, "thickness", radius / 1000, 10 * radius, ", for this radius"),
          sample.text("base") == "bonded"};
}

Indenter read_indenter(const Section& poke, const Puck& puck) {
  const double radius =
      number_between(poke, "radius", 1e-4 * std::min(puck.radius, puck.thickness), 10 * puck.radius,
                     ", for this sample; lengths are in metres");
  if (poke.text("tip") == "sphere" && poke.has("edge_radius"))
    poke.refuse("edge_radius", "a sphere has no edge", "remove it, or write tip = \"flat\"");
  if (poke.text("tip") == "sphere") return {radius, radius};
  return {radius, poke.has("edge_radius") ? number_between(poke, "edge_radius", radius / 20, radius,
                                                           ", as a sharp edge would cut the mesh")
                                          : radius / 10};
}

ExperimentSpec read_experiment(const Section& section, ExperimentKind kind, const char* span_key,
                               const std::filesystem::path& folder) {
  ExperimentSpec entry{kind, section.place()};
  if (section.has("table") ? section.text("table").empty() : !section.has(span_key)) {
    section.refuse(
        "table", "the table is missing",
        fmt::format("add `table = \"FILE.csv\"`, or to predict one `{} = ...`", span_key));
  }
  if (section.has("table")) entry.table = folder / section.text("table");
  return entry;
}

void read_pokes(const Section& root, const std::filesystem::path& folder, FitCase& spec) {
  if (root.has("sample")) spec.puck = read_puck(root.section("sample"));
  for (const Section& poke : root.sections("poke")) {
    if (!root.has("sample")) {
      poke.refuse(
          "", "a poke needs a sample",
          "add [sample] with its radius, its thickness, and base = \"bonded\" or \"sliding\"");
    }
    ExperimentSpec& entry =
        spec.entries.emplace_back(read_experiment(poke, ExperimentKind::poke, "depth", folder));
    entry.indenter = read_indenter(poke, spec.puck);
    entry.span = {0, poke.positive("depth").value_or(0)};
  }
}

void read_stress_tests(const Section& root, const std::filesystem::path& folder, FitCase& spec) {
  for (const Section& test : root.sections("test")) {
    const auto kind =
        std::ranges::find(kExperimentKinds, test.text("kind")) - kExperimentKinds.begin();
    ExperimentSpec& entry = spec.entries.emplace_back(
        read_experiment(test, static_cast<ExperimentKind>(kind), "stretch", folder));
    if (test.one_of({"table", "stretch"}) != "stretch") continue;
    const std::vector<double> ends = test.numbers("stretch");
    if (ends.size() != 2 || ends[0] < 0.05 || ends[1] <= ends[0] || ends[1] > 20) {
      test.refuse("stretch", "this is no range of stretch",
                  "give two numbers that ascend, from 0.05 to 20, such as [0.7, 2]");
    }
    entry.span = {ends[0], ends[1]};
  }
}

void read_fitted_law(toml::table& document, const Section& root, FitCase& spec) {
  const char* usual = root.has("formula") ? "formula" : "spline";
  spec.recipe = {.name = root.has("law") ? root.text("law") : usual,
                 .formula = root.text("formula"),
                 .barrier = root.flag("barrier")};
  for (const char* key : {"law", "formula"}) spec.places[key] = root.place(key);
  for (const auto& [key, numbers] : {std::pair("hold", &spec.hold), {"start", &spec.start}}) {
    const Section section = root.section(key);
    for (const auto& [typed_name, value] : *document[key].as_table()) {
      const std::string name(typed_name.str());
      if (spec.hold.contains(name))
        section.refuse(name, fmt::format("`{}` is held already", name), "hold it, or start it");
      (*numbers)[name] = section.number(name);
      spec.places[name] = section.place(name);
    }
  }
  spec.smoothness = number_between(root, "smoothness", 0.01, 100);
  spec.density = root.positive("density").value_or(0);
}

}  // namespace

std::string FitCase::place(std::string_view key) const {
  return places.find(places.contains(key) ? key : "law")->second;
}

FitCase read_fit_case(const std::filesystem::path& path, const std::vector<std::string>& settings) {
  const std::string file = path.empty() ? "the command line" : path.string();
  if (extension_of(path) == ".csv") {
    throw InputError(path, "this is no fit file",
                     "give a test's table with --uniaxial, --biaxial or --shear, and name a poke's "
                     "in a TOML file");
  }
  toml::table document = path.empty() ? toml::table() : read_document(path);
  for (const std::string& setting : settings) apply_setting(document, setting);
  const Constants none;
  const Section root(document, file, none);
  if (document["format"].value_or(kFitFormat) != kFitFormat) {
    root.refuse("format", "the file is of a format that this version does not know",
                "use a newer Pliant");
  }
  validate(document, file, fit_keys());
  FitCase spec{.name = path.empty() ? "fit" : path.stem().string(),
               .path = path,
               .refinement = number_between(root, "refinement", 0.4, 4),
               .assume = root.text("assume")};
  read_pokes(root, path.parent_path(), spec);
  read_stress_tests(root, path.parent_path(), spec);
  read_fitted_law(document, root, spec);
  return spec;
}

}  // namespace pliant
