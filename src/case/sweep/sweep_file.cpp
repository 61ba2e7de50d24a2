#include "case/sweep/sweep_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "case/section.hpp"
#include "case/sweep/swept_key.hpp"
#include "case/sweep/value_text.hpp"

namespace pliant {
namespace {

constexpr int kSweepFormat = 1;
constexpr int kMaxRuns = 100'000;
const std::vector<std::string_view> kDrawKinds{"uniform", "log_uniform", "choice", "rotation"};

std::span<const Key> sweep_keys() {
  using enum Key::Type;
  static const std::vector<Key> keys{
      {"format", integer, "1"},     {"case", text, Key::kRequired},
      {"ranks", integer, "1"},      {"seed", integer, "0"},
      {"samples", integer},         {"grid", parameters, "{}"},
      {"random", parameters, "{}"}, {"slurm", parameters, "{}"},
      {"variant", tables},          {"variant.name", text, Key::kRequired},
      {"variant.compare_to", text}, {"variant.set", parameters},
  };
  return keys;
}

struct DottedEntry {
  std::string key, place;
  toml::node* value;
};

// TOML makes nested tables of a dotted key that has no quotes. A value in braces stays whole.
void collect_entries(toml::table& table, const std::string& prefix, const std::string& file,
                     std::vector<DottedEntry>& entries) {
  for (auto&& [name, value] : table) {
    const std::string key = prefix + std::string(name.str());
    if (value.is_table() && !value.as_table()->is_inline()) {
      collect_entries(*value.as_table(), key + ".", file, entries);
      continue;
    }
    entries.push_back({key, place_of(value, file), &value});
  }
}

// In the order of the file.
std::vector<DottedEntry> dotted_entries(toml::table& table, const std::string& file) {
  std::vector<DottedEntry> entries;
  collect_entries(table, "", file, entries);
  std::ranges::sort(entries, [](const DottedEntry& a, const DottedEntry& b) {
    return a.value->source().begin < b.value->source().begin;
  });
  return entries;
}

// A variant's keys may stand beside its name, or under `set`.
void gather_under_set(toml::table& document) {
  toml::array* variants = document["variant"].as_array();
  if (variants == nullptr || !variants->is_array_of_tables()) return;
  for (toml::node& item : *variants) {
    toml::table& variant = *item.as_table();
    toml::table* set = variant.insert("set", toml::table()).first->second.as_table();
    for (auto at = variant.begin(); set != nullptr && at != variant.end();) {
      const std::string_view name = at->first.str();
      if (name == "name" || name == "compare_to" || name == "set") {
        ++at;
        continue;
      }
      if (set->contains(name)) {
        throw InputError(place_of(at->second, ""), "the variant has keys in `set` and beside it",
                         "keep them in one place");
      }
      move_into(*set, name, at->second);
      at = variant.erase(at);
    }
  }
}

void read_range(const DottedEntry& entry, const SweptKey& key, Draw& draw) {
  const toml::node_view ends(entry.value);
  const double missing = std::nan("");
  draw.low = ends[0].value_or(missing);
  draw.high = ends[1].value_or(missing);
  draw.is_whole = key.is_whole();
  if (draw.is_whole) std::tie(draw.low, draw.high) = std::pair(ceil(draw.low), floor(draw.high));
  if (!std::isfinite(draw.high - draw.low) || ends[2] || draw.low > draw.high) {
    throw InputError(entry.place, fmt::format("the range of {} is not [low, high]", draw.key),
                     "give two numbers, the lower first; draw a vector by component, as gravity.2");
  }
  if (draw.kind == Draw::Kind::log_uniform && draw.low <= 0)
    throw InputError(entry.place, "log_uniform needs numbers above 0", "raise it, or use uniform");
}

void read_rotation(const DottedEntry& entry, const SweptKey& key, Draw& draw) {
  if (!key.is_rotation()) {
    throw InputError(entry.place, fmt::format("{} takes no rotation", draw.key),
                     "draw one for a key such as body.0.rotate");
  }
  if (entry.value->value_exact<bool>().value_or(false)) return;
  const toml::node_view axis(entry.value);
  const double missing = std::nan("");
  draw.axis = Vec3(axis[0].value_or(missing), axis[1].value_or(missing), axis[2].value_or(missing));
  if (!std::isnormal(draw.axis->norm()) || axis[3]) {
    throw InputError(entry.place, "this names no rotations",
                     "write { rotation = true } for all, or { rotation = [0, 0, 1] } for those "
                     "about an axis");
  }
}

// KEY = { KIND = ... }, or KEY.KIND = ..., which is the same to TOML.
Draw read_draw(DottedEntry entry, const std::filesystem::path& folder) {
  Draw draw{entry.key, entry.place};
  std::string kind;
  if (toml::table* table = entry.value->as_table(); table != nullptr && table->size() == 1) {
    kind = table->begin()->first.str();
    entry.value = &table->begin()->second;
    if (std::ranges::count(kDrawKinds, kind) == 0) {
      throw InputError(entry.place, fmt::format("unknown distribution '{}'", kind),
                       suggestion(kind, kDrawKinds));
    }
  } else if (const size_t dot = entry.key.rfind('.'); dot != std::string::npos) {
    kind = entry.key.substr(dot + 1);
    draw.key.resize(dot);
  }
  const auto known = std::ranges::find(kDrawKinds, kind);
  if (known == kDrawKinds.end()) {
    throw InputError(entry.place, fmt::format("{} needs one distribution", entry.key),
                     "write { uniform = [LOW, HIGH] }, { log_uniform = [LOW, HIGH] }, "
                     "{ choice = [A, B] } or { rotation = true }");
  }
  draw.kind = static_cast<Draw::Kind>(known - kDrawKinds.begin());
  const SweptKey key(draw.key, entry.place);
  if (draw.kind == Draw::Kind::choice) {
    draw.options = key.options(*entry.value, folder);
  } else if (draw.kind == Draw::Kind::rotation) {
    read_rotation(entry, key, draw);
  } else if (key.is_file()) {
    throw InputError(entry.place, fmt::format("{} takes a file, not a number", draw.key),
                     "write { choice = \"PATTERN\" }");
  } else {
    read_range(entry, key, draw);
  }
  return draw;
}

std::vector<Variant> read_variants(toml::table& document, const Section& root,
                                   const std::string& file) {
  const std::vector<Section> sections = root.sections("variant");
  if (sections.empty()) return {Variant()};
  std::vector<Variant> variants;
  for (const Section& section : sections) {
    Variant variant{section.text("name")};
    if (variant.name.empty() || std::ranges::count(variants, variant.name, &Variant::name) > 0)
      section.refuse("name", "the variant has no name of its own", "give each another");
    toml::table& set = *document["variant"][variants.size()]["set"].as_table();
    for (const auto& [key, place, value] : dotted_entries(set, file))
      variant.settings.push_back(SweptKey(key, place).set_to(*value));
    variants.push_back(std::move(variant));
  }
  std::vector<std::string_view> names;
  for (const Variant& variant : variants) names.push_back(variant.name);
  for (size_t k = 0; k < variants.size(); ++k) {
    if (!sections[k].has("compare_to")) continue;
    const std::string other = sections[k].text("compare_to");
    const size_t found = std::ranges::find(names, other) - names.begin();
    if (found == k)
      sections[k].refuse("compare_to", "the variant is compared to itself", "name another");
    if (found == names.size()) {
      sections[k].refuse("compare_to", fmt::format("there is no variant '{}'", other),
                         suggestion(other, names));
    }
    variants[k].reference = found;
  }
  return variants;
}

std::string slurm_option(const DottedEntry& entry) {
  std::string name = entry.key;
  std::ranges::replace(name, '_', '-');
  for (const char* taken : {"array", "ntasks", "wrap"}) {
    if (name != taken) continue;
    throw InputError(entry.place, fmt::format("the sweep sets sbatch's --{} itself", name),
                     "remove it; see `ranks`, and `pliant sweep --help`");
  }
  const toml::node& value = *entry.value;
  if (value.value_exact<bool>().value_or(false)) return "--" + name;
  if (value.is_string()) return fmt::format("--{}={}", name, value.as_string()->get());
  if (value.is_number() || value.is_time()) return fmt::format("--{}={}", name, value_text(value));
  throw InputError(entry.place, fmt::format("slurm.{} has the wrong type", entry.key),
                   "it must be text, a number or true");
}

void require_each_key_once(const Sweep& sweep) {
  std::map<std::string, std::string> places;
  const auto note = [&](const std::string& key, const std::string& place) {
    if (const auto [first, is_new] = places.emplace(key, place); !is_new) {
      throw InputError(place, fmt::format("{} is swept at {} already", key, first->second),
                       "keep one of the two");
    }
  };
  for (const std::vector<Setting>& values : sweep.grid) note(values[0].key, values[0].place);
  for (const Draw& draw : sweep.draws) note(draw.key, draw.place);
}

void require_few_runs(const Sweep& sweep) {
  double runs = static_cast<double>(sweep.samples * sweep.variants.size());
  for (const std::vector<Setting>& values : sweep.grid) runs *= static_cast<double>(values.size());
  if (runs <= kMaxRuns) return;
  throw InputError(sweep.path,
                   fmt::format("the sweep has {:g} runs, of at most {}", runs, kMaxRuns),
                   "shorten the lists of [grid], or draw `samples` of them in [random]");
}

}  // namespace

Sweep read_sweep(const std::filesystem::path& path) {
  const std::string file = path;
  toml::table document = read_document(path);
  const Constants none;
  const Section root(document, file, none);
  if (document["format"].value_or(kSweepFormat) != kSweepFormat) {
    root.refuse("format", "the sweep is of a format that this version does not know",
                "use a newer Pliant");
  }
  if (root.has("analysis") && !root.has("case"))
    throw InputError(path, "this is a case, not a sweep", "name it in a sweep file's `case`");
  gather_under_set(document);
  validate(document, file, sweep_keys());

  Sweep sweep{.path = path,
              .case_file = root.text("case"),
              .ranks = static_cast<int>(root.integer("ranks", 1, 1'000'000)),
              .seed = root.integer("seed", INT64_MIN, INT64_MAX)};
  const auto entries = [&](const char* key) {
    return dotted_entries(*document[key].as_table(), file);
  };
  for (const auto& [key, place, values] : entries("grid"))
    sweep.grid.push_back(SweptKey(key, place).options(*values, path.parent_path()));
  for (const DottedEntry& entry : entries("random"))
    sweep.draws.push_back(read_draw(entry, path.parent_path()));
  for (const DottedEntry& entry : entries("slurm"))
    sweep.slurm_options.push_back(slurm_option(entry));
  sweep.variants = read_variants(document, root, file);

  if (root.has("samples")) sweep.samples = root.integer("samples", 1, kMaxRuns);
  if (!root.has("samples") && !sweep.draws.empty())
    root.refuse("random", "`samples` is missing", "say above [random] how many to draw");
  if (sweep.samples > 1 && sweep.draws.empty())
    root.refuse("samples", "there is nothing to draw", "add [random], or remove `samples`");
  require_each_key_once(sweep);
  require_few_runs(sweep);
  return sweep;
}

}  // namespace pliant
