#include "analysis/converge.hpp"

#include <nlohmann/json.hpp>

#include "analysis/converge_plan.hpp"
#include "analysis/frame_times.hpp"
#include "analysis/richardson.hpp"
#include "analysis/run.hpp"

namespace pliant {
namespace {

// Steps are shortened to land on frames.
double step_taken(const Case& spec) {
  const double interval = std::min(spec.output.every.value_or(longest_step(spec)), spec.time.end);
  return interval / std::ceil(interval / longest_step(spec) - 1e-6);
}

Summary run_level(const Comm& comm, const Case& spec, const std::string& label,
                  Progress& progress) {
  Progress quiet(Progress::Style::silent);
  Summary summary = run_case(comm, spec, nullptr, quiet);
  if (summary.failure)
    throw Error(summary.failure->status(), label + ": " + summary.failure->what());
  progress.say(fmt::format("{}: {} unknowns, {} steps, {:.1f} s", label, summary.unknowns,
                           summary.steps, summary.total_seconds));
  if (summary.buckled)
    progress.warn(label + " buckled, so the levels may have reached different states");
  if (summary.inverted) progress.warn(label + " has inverted cells");
  return summary;
}

// The runs of one direction of refinement. The first is the case as written.
struct Series {
  std::string name;
  std::vector<Summary> runs;
};

Json numbers(const Vector& value) {
  return value.size() == 1 ? Json(value[0]) : Json(std::vector(value.begin(), value.end()));
}

// The errors in space and in time add up, and so do their corrections.
Json estimate(const std::string& name, const std::vector<Series>& study, double tolerance,
              const std::function<Vector(const Summary&)>& read, Progress& progress) {
  const Vector value = read(study[0].runs[0]);
  Vector limit = value;
  Json by_series;
  for (const auto& [direction, runs] : study) {
    std::vector<Vector> values;
    std::ranges::transform(runs, std::back_inserter(values), read);
    const Extrapolation found = extrapolate(values, 10 * tolerance * values.back().norm());
    if (!found.order && !found.has_settled && runs.size() > 2) {
      progress.warn(fmt::format(
          "{} does not converge steadily in {} yet, so its error is a guess; add a level", name,
          direction));
    }
    limit += found.limit - value;
    Json& json = by_series[direction];
    json["order"] = found.order ? Json(*found.order) : Json();
    for (const Vector& level : values) {
      json["values"].push_back(numbers(level));
      json["errors"].push_back((level - found.limit).norm());
    }
  }
  Json json;
  json["value"] = numbers(value);
  json["extrapolated"] = numbers(limit);
  json["error"] = (value - limit).norm();
  json.update(by_series);
  return json;
}

}  // namespace

Json study_convergence(const Comm& comm, const Case& spec, std::optional<int> asked_levels,
                       Progress& progress) {
  const int levels = plan_levels(comm, spec, asked_levels, progress);
  const bool is_dynamic = spec.analysis == Analysis::dynamics;
  const Summary first = run_level(comm, spec, "as written", progress);
  std::vector<Series> study{{"space", {first}}};
  if (is_dynamic) study.push_back({"time", {first}});
  for (int level = 1; level < levels; ++level) {
    Case finer = spec;
    finer.refinements = level;
    study[0].runs.push_back(run_level(comm, finer, fmt::format("mesh / {}", 1 << level), progress));
    if (!is_dynamic) continue;
    finer = spec;
    finer.time.step = step_taken(spec) / (1 << level);
    study[1].runs.push_back(run_level(comm, finer, fmt::format("step / {}", 1 << level), progress));
  }

  Json json;
  for (const Summary& run : study[0].runs) json["unknowns"].push_back(run.unknowns);
  for (size_t k = 0; is_dynamic && k < study[1].runs.size(); ++k)
    json["steps"].push_back(study[1].runs[k].steps);
  const auto energy = [&](const char* name, double Reading::*member) {
    json[name] = estimate(
        name, study, spec.solver.tolerance,
        [&](const Summary& run) -> Vector { return Vector::Constant(1, run.last.*member); },
        progress);
  };
  energy("strain_energy", &Reading::strain_energy);
  if (is_dynamic) energy("kinetic_energy", &Reading::kinetic_energy);
  json["probes"] = Json::object();
  for (size_t k = 0; k < first.last.probes.size(); ++k) {
    const std::string& name = first.last.probes[k].first;
    json["probes"][name] = estimate(
        "probe '" + name + "'", study, spec.solver.tolerance,
        [&](const Summary& run) -> Vector { return run.last.probes[k].second.head(run.dimension); },
        progress);
  }
  json["warnings"] = progress.warnings();
  return json;
}

}  // namespace pliant
