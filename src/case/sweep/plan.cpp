#include "case/sweep/plan.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "case/document.hpp"
#include "case/sweep/value_text.hpp"

namespace pliant {
namespace {

// The last key changes fastest.
std::vector<std::vector<Setting>> grid_points(const Sweep& sweep) {
  std::vector<std::vector<Setting>> points(1);
  for (const std::vector<Setting>& values : sweep.grid) {
    std::vector<std::vector<Setting>> longer;
    for (const std::vector<Setting>& point : points) {
      for (const Setting& value : values) longer.emplace_back(point).push_back(value);
    }
    points = std::move(longer);
  }
  return points;
}

std::vector<Setting> overridden(std::vector<Setting> settings, const std::vector<Setting>& later) {
  for (const Setting& winner : later) {
    std::erase_if(settings, [&](const Setting& earlier) {
      return earlier.key == winner.key || earlier.key.starts_with(winner.key + ".");
    });
    settings.push_back(winner);
  }
  return settings;
}

class Planner {
 public:
  explicit Planner(const Sweep& sweep) : sweep_(sweep), folder_(sweep.path.parent_path()) {}

  void add_variants(const std::vector<Setting>& shared, std::int64_t sample) {
    std::vector<PlannedRow> rows;
    for (const Variant& variant : sweep_.variants) {
      std::vector<Setting> settings = overridden(shared, variant.settings);
      const size_t run = add_run(settings);
      rows.push_back({run, rows.size(), sample, std::move(settings)});
    }
    for (PlannedRow& row : rows) {
      if (const auto other = sweep_.variants[row.variant].reference)
        row.reference = rows[*other].run;
      if (listed_.emplace(row.run, row.variant, sample, row.reference).second)
        plan_.rows.push_back(row);
    }
  }

  Plan plan() && { return std::move(plan_); }

 private:
  const toml::table& case_document(const std::filesystem::path& file) {
    if (!documents_.contains(file)) documents_.emplace(file, read_document(file));
    return documents_.at(file);
  }

  // In the id, paths are relative, so that it stays when the folder is copied to another machine.
  size_t add_run(const std::vector<Setting>& settings) {
    const auto other_case = std::ranges::find(settings, "case", &Setting::key);
    const std::filesystem::path case_file =
        other_case == settings.end() ? sweep_.case_file : *other_case->text;
    const std::filesystem::path case_folder = case_file.lexically_normal().parent_path();
    PlannedRun run{.case_file = folder_ / case_file};
    toml::table document = case_document(run.case_file);
    for (const Setting& setting : settings) {
      if (setting.key == "case") continue;
      std::string value = setting.value;
      std::string portable = value;
      if (setting.is_file) {
        const std::filesystem::path file = *setting.text;
        value = quoted_text(absolute(folder_ / file).string());
        portable = quoted_text(file.lexically_normal().lexically_proximate(case_folder).string());
      }
      run.settings.push_back(setting.key + "=" + value);
      try {
        apply_setting(document, setting.key + "=" + portable);
      } catch (const Error& error) {
        throw Error(error.status(), setting.place + ": " + error.what());
      }
    }
    run.id = fmt::format("run_{:016x}", digest(value_text(document), digest(case_folder.string())));
    const auto [known, is_new] = numbers_.emplace(run.id, plan_.runs.size());
    if (is_new) plan_.runs.push_back(std::move(run));
    return known->second;
  }

  const Sweep& sweep_;
  std::filesystem::path folder_;
  std::map<std::filesystem::path, toml::table> documents_;
  std::map<std::string, size_t> numbers_;  // of the runs, by id
  std::set<std::tuple<size_t, size_t, std::int64_t, std::optional<size_t>>> listed_;
  Plan plan_;
};

}  // namespace

Plan plan_sweep(const Sweep& sweep) {
  Planner planner(sweep);
  const auto points = grid_points(sweep);
  for (std::int64_t sample = 0; sample < sweep.samples; ++sample) {
    std::vector<Setting> drawn;
    for (const Draw& draw : sweep.draws) drawn = overridden(drawn, draw.sample(sweep.seed, sample));
    for (const std::vector<Setting>& point : points)
      planner.add_variants(overridden(point, drawn), sample);
  }
  return std::move(planner).plan();
}

}  // namespace pliant
