#include "analysis/materials/law_files.hpp"
#include "analysis/materials/law_report.hpp"
#include "case/material_file.hpp"
#include "command_set.hpp"
#include "material/lab/distance.hpp"
#include "material/lab/generated_law.hpp"
#include "material/lab/stability.hpp"
#include "material/registered_law.hpp"

namespace pliant {
namespace {

struct LabArguments {
  std::vector<std::string> laws, settings;
  std::optional<double> young, poisson, alpha;
  std::vector<double> alphas;
  std::string law, formula;
  bool barrier = false;
  std::array<double, 2> range{0.3, 3};
  std::int64_t seed = 1;
  int count = 1;
  std::optional<double> density;
  std::string out;
  bool overwrite = false;
};

constexpr double kUsualYoung = 1e6;
constexpr double kUsualPoisson = 0.3;

// Options are settings by another name.
Law law_as_asked(const LabArguments& a, const std::string& name, std::optional<double> alpha) {
  std::vector<std::string> settings = a.settings;
  for (const auto& [key, value] :
       {std::pair{"young", a.young}, {"poisson", a.poisson}, {"alpha", alpha}}) {
    if (value) settings.push_back(fmt::format("{}={}", key, *value));
  }
  if (a.barrier) settings.emplace_back("barrier=true");
  if (!a.formula.empty())
    settings.push_back("formula=" +
                       Json(a.formula).dump(-1, ' ', false, Json::error_handler_t::replace));
  return named_material(name, settings, kUsualYoung, kUsualPoisson).law;
}

void require_range_around_rest(const LabArguments& a) {
  const auto [low, high] = a.range;
  if (kLeastStretch <= low && low <= 1 && 1 < high && high <= kMostStretch) return;
  throw InputError(
      "--range", fmt::format("{:g} to {:g} is no range of stretches", low, high),
      fmt::format("it must hold 1, and lie within {} to {}", kLeastStretch, kMostStretch));
}

void save_lab_files(const LabArguments& a, const std::vector<NamedText>& files, Json& report) {
  write_law_files(a.out, files, a.overwrite);
  report["folder"] = a.out;
  for (const NamedText& file : files) report["files"].push_back(file.name);
}

Json list_laws(Context& context, const LabArguments& /*arguments*/) {
  Json report;
  for (const LawEntry& entry : law_entries()) {
    std::vector<std::string_view> keys = entry.numbers;
    if (entry.name == "spline") keys.insert(keys.begin(), {"knots", "curvatures"});
    if (entry.name == "formula") keys = {"formula", "parameters"};
    if (const RegisteredLaw* law = find_registered(entry.name))
      keys.assign(law->parameters.begin(), law->parameters.end());
    const bool is_material = entry.name != "area";
    report["laws"].push_back({{"name", entry.name},
                              {"energy", entry.energy},
                              {"keys", keys},
                              {"is_material", is_material}});
    context.text +=
        fmt::format("{:21}{}{}\n", entry.name, entry.energy, is_material ? "" : ", for maps only");
    if (!keys.empty())
      context.text += fmt::format("{:23}{}: {}\n", "",
                                  find_registered(entry.name) != nullptr ? "parameters" : "keys",
                                  fmt::join(keys, ", "));
  }
  context.text += "\nEach takes young, poisson, alpha and barrier.\n";
  return report;
}

Json show_law(Context& /*context*/, const LabArguments& a) {
  require_range_around_rest(a);
  if (a.law.empty() && a.formula.empty()) {
    throw InputError("pliant material show", "no law is given",
                     "name one that `pliant material list` shows, a material file, or a --formula");
  }
  const std::string name = a.law.empty() ? "formula" : a.law;
  const TriedLaw tried(name, law_as_asked(a, name, a.alpha));
  Json report = law_report(tried);
  if (a.out.empty()) return report;
  std::vector<NamedText> files = curve_files({&tried, 1}, a.range[0], a.range[1]);
  std::ranges::move(landscape_files(tried, a.range[1]), std::back_inserter(files));
  save_lab_files(a, files, report);
  return report;
}

// With the moduli that are asked for; or else the first law's young, and the highest poisson, as a
// volume term can only raise it.
std::vector<TriedLaw> equalized_laws(LabArguments a) {
  constexpr size_t kMostLaws = 100;
  for (const LawEntry& entry : a.laws.empty() ? law_entries() : std::span<const LawEntry>()) {
    if (entry.name != "area" && !is_typed_or_registered(entry.name))
      a.laws.emplace_back(entry.name);
  }
  const size_t count = a.laws.size() * std::max<size_t>(1, a.alphas.size());
  if (count < 2 || count > kMostLaws) {
    throw InputError("pliant material distance",
                     fmt::format("it compares 2 to {} laws, not {}", kMostLaws, count),
                     "name them, or give --alpha for each value of the knob");
  }
  double highest = -1;
  for (const std::string& name : a.laws) {
    const Law law = law_as_asked(a, name, std::nullopt);
    a.young = a.young.value_or(law.young());
    highest = std::max(highest, law.poisson());
  }
  a.poisson = a.poisson.value_or(highest);
  std::vector<TriedLaw> laws;
  for (const std::string& name : a.laws) {
    if (a.alphas.empty()) laws.emplace_back(name, law_as_asked(a, name, std::nullopt));
    for (const double alpha : a.alphas)
      laws.emplace_back(fmt::format("{} α={:g}", name, alpha), law_as_asked(a, name, alpha));
  }
  return laws;
}

std::string distance_table(std::span<const TriedLaw> laws, const Matrix& distances) {
  size_t width = 0;
  for (const TriedLaw& tried : laws) width = std::max(width, tried.name.size());
  std::string text = fmt::format("young = {:g}, poisson = {:g}\n{:{}}", laws[0].law.young(),
                                 laws[0].law.poisson(), "", width + 4);
  for (size_t column = 1; column <= laws.size(); ++column) text += fmt::format(" {:>6}", column);
  for (Index row = 0; const TriedLaw& tried : laws) {
    text += fmt::format("\n{:>3} {:{}}", row + 1, tried.name, width);
    for (const double d : distances.row(row++))
      text += d < 100 ? fmt::format(" {:6.3f}", d) : fmt::format(" {:6.0e}", d);
  }
  return text + "\n";
}

Json compare_laws(Context& context, const LabArguments& a) {
  require_range_around_rest(a);
  const std::vector<TriedLaw> tried = equalized_laws(a);
  std::vector<Law> laws;
  Json report{{"young", tried[0].law.young()}, {"poisson", tried[0].law.poisson()}};
  for (const TriedLaw& one : tried) {
    laws.push_back(one.law);
    report["laws"].push_back(one.name);
  }
  const Matrix distances = law_distances(laws);
  for (const auto& row : distances.rowwise())
    report["distances"].push_back(std::vector<double>(row.begin(), row.end()));
  context.text = distance_table(tried, distances);
  if (a.out.empty()) return report;
  std::vector<NamedText> files = curve_files(tried, a.range[0], a.range[1]);
  files.push_back(distance_file(tried, distances));
  save_lab_files(a, files, report);
  return report;
}

Json generate_laws(Context& context, const LabArguments& a) {
  const auto option = [](std::string_view key) { return fmt::format("--{}", key); };
  const double young = a.young.value_or(kUsualYoung);
  const double poisson = a.poisson.value_or(kUsualPoisson);
  make_law({.name = "stvk", .numbers = {{"young", young}, {"poisson", poisson}}},
           option);  // checks both
  if (a.density && (!(*a.density > 0) || *a.density >= 1e100))
    throw InputError("--density", "the density is not a positive number", "water has 1000");
  Json report{{"young", young}, {"poisson", poisson}, {"count", a.count}, {"stable", 0}};
  std::vector<NamedText> files;
  int stable = 0;
  for (std::int64_t seed = a.seed; seed < a.seed + a.count; ++seed) {
    const Law law = make_law(generated_law(seed, young, poisson), option);
    const bool is_stable = is_elliptic_everywhere(law);
    stable += is_stable ? 1 : 0;
    files.push_back({fmt::format("law_{}.toml", seed),
                     fmt::format("# pliant material generate --seed {}\n{}", seed,
                                 material_text({law, a.density.value_or(0)}))});
    report["laws"].push_back(
        {{"seed", seed}, {"stable", is_stable}, {"material", files.back().text}});
    if (a.out.empty()) context.text += (seed > a.seed ? "\n" : "") + files.back().text;
  }
  report["stable"] = stable;
  context.progress.say(fmt::format("{} of {} laws are elliptic at all stretches from {} to {}",
                                   stable, a.count, kLeastStretch, kMostStretch));
  if (a.out.empty()) return report;
  save_lab_files(a, files, report);
  context.text =
      fmt::format("{}\n", fmt::join(report["files"].get<std::vector<std::string>>(), "\n"));
  return report;
}

// The commands' options, of which most are shared.
class LabCommands {
 public:
  explicit LabCommands(CommandSet& group) : group_(group) {
    add("list", "List the laws and their keys", list_laws);

    CLI::App& show = add_with_laws(
        "show", "Give a law's moduli, curves and landscape, and where it is stable", show_law);
    show.add_option("LAW", a_->law, "A law's name, or a material file");
    show.add_option("--alpha", a_->alpha, "The knob: ψ(σ^α)/α²");
    show.add_option("--formula", a_->formula, "A law typed in s1, s2, s3 or I1, I2, J");

    CLI::App& distance = add_with_laws(
        "distance", "Tabulate how far apart laws with the same moduli are", compare_laws);
    distance.add_option("LAW", a_->laws, "Names or material files; by default all names");
    distance.add_option("--alpha", a_->alphas, "Each law at these values of the knob, as in 0,1,2")
        ->delimiter(',')
        ->allow_extra_args(false);

    CLI::App& generate =
        add_with_moduli("generate", "Invent laws that are stable at all stretches", generate_laws);
    generate.add_option("--seed", a_->seed, "Of the first law; by default 1")
        ->check(CLI::Range(std::int64_t{0}, std::int64_t{1} << 53));
    generate.add_option("--count", a_->count, "How many, with the seeds that follow; by default 1")
        ->check(CLI::Range(1, 10'000));
    generate.add_option("--density", a_->density, "By default it is left to the case");
  }

 private:
  using Job = Json (*)(Context&, const LabArguments&);

  CLI::App& add(const char* name, const char* purpose, Job job) {
    return group_.add_on_root(name, purpose, [arguments = a_, job](Context& context) {
      return job(context, *arguments);
    });
  }

  CLI::App& add_with_moduli(const char* name, const char* purpose, Job job) {
    CLI::App& sub = add(name, purpose, job);
    sub.add_option("--young", a_->young, "By default the law's own, or 1e6");
    sub.add_option("--poisson", a_->poisson, "By default the law's own, or 0.3");
    sub.add_option("-o,--out", a_->out, "A folder for the files; by default none is written");
    sub.add_flag("--overwrite", a_->overwrite, "Replace files in that folder");
    return sub;
  }

  CLI::App& add_with_laws(const char* name, const char* purpose, Job job) {
    CLI::App& sub = add_with_moduli(name, purpose, job);
    sub.add_flag("--barrier", a_->barrier, "Add the barrier below σ = ½");
    add_set_option(sub, a_->settings, "A key of the material, as in --set C10=2e5");
    sub.add_option("--range", a_->range, "The stretches that plots show; by default 0.3 3");
    return sub;
  }

  CommandSet& group_;
  std::shared_ptr<LabArguments> a_ = std::make_shared<LabArguments>();
};

}  // namespace

void add_material(CommandSet& commands) {
  CommandSet group = commands.group("material", "Inspect, compare, measure and invent laws");
  const LabCommands declared(group);
  add_material_fit(group);
}

}  // namespace pliant
