#include "analysis/summary.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numbers>

#include "base/version.hpp"

namespace pliant {
namespace {

constexpr std::pair<const char*, double Timings::*> kTimedParts[] = {
    {"read", &Timings::read},   {"basis", &Timings::basis},     {"assemble", &Timings::assemble},
    {"solve", &Timings::solve}, {"contact", &Timings::contact}, {"write", &Timings::write}};

// JSON has null for what is not finite.
double figure_of(const Json& number) { return number.is_null() ? HUGE_VAL : number.get<double>(); }

Vec3 vector_of(const Json& list) {
  Vec3 vector = Vec3::Zero();
  for (Index k = 0; k < std::ssize(list); ++k) vector[k] = figure_of(list[k]);
  return vector;
}

Reading last_reading(const Json& json) {
  Reading last{json["time"], figure_of(json["strain_energy"]), figure_of(json["kinetic_energy"]),
               figure_of(json["max_displacement"]), figure_of(json["min_det_f"])};
  if (json.contains("min_gap")) last.min_gap = figure_of(json["min_gap"]);
  for (const auto& [name, probe] : json["probes"].items())
    last.probes.emplace_back(name, vector_of(probe["displacement"]));
  for (const auto& [name, load] : json["reactions"].items())
    last.reactions.push_back({name, vector_of(load["force"]), vector_of(load["moment"])});
  const Json obstacles = json.value("obstacles", Json::object());
  for (const auto& [name, load] : obstacles.items()) {
    last.obstacles.push_back({name, vector_of(load["force"]), vector_of(load["moment"]),
                              vector_of(load["displacement"])});
  }
  return last;
}

}  // namespace

std::string describe_size(const Summary& summary) {
  return fmt::format("{} unknowns on {} rank{}", summary.unknowns, summary.ranks,
                     summary.ranks == 1 ? "" : "s");
}

double continue_summary(const Json& earlier, Summary& summary) {
  summary.steps = earlier["steps"];
  summary.frames = earlier["frames"];
  summary.newton_iterations = earlier["newton_iterations"];
  summary.linear_iterations = earlier["linear_iterations"];
  summary.last = last_reading(earlier);
  summary.buckled = earlier["buckled"];
  summary.inverted = earlier["inverted"];
  earlier["warnings"].get_to(summary.warnings);
  for (const auto& [name, part] : kTimedParts)
    summary.seconds.*part += earlier["seconds"][name].get<double>();
  return earlier["seconds"]["total"];
}

Json to_json(const Vec3& vector, int dimension) {
  return std::vector(vector.begin(), vector.begin() + dimension);
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json to_json(const Summary& summary) {
  const bool was_stopped = summary.failure && summary.failure->status() == ExitStatus::interrupted;
  const Reading& last = summary.last;
  Json json;
  json["format"] = 1;
  json["version"] = kVersion;
  json["status"] = was_stopped ? "interrupted" : summary.failure ? "failed" : "done";
  if (summary.failure && !was_stopped) json["error"] = summary.failure->what();
  json["ranks"] = summary.ranks;
  json["unknowns"] = summary.unknowns;
  json["steps"] = summary.steps;
  json["frames"] = summary.frames;
  json["time"] = last.time;
  json["newton_iterations"] = summary.newton_iterations;
  json["linear_iterations"] = summary.linear_iterations;
  json["seconds"]["total"] = summary.total_seconds;
  for (const auto& [name, part] : kTimedParts) json["seconds"][name] = summary.seconds.*part;
  json["peak_memory_bytes"]["largest_rank"] = std::llround(summary.largest_rank_bytes);
  json["peak_memory_bytes"]["all_ranks"] = std::llround(summary.all_ranks_bytes);
  json["volume"] = summary.volume;
  json["mass"] = summary.mass;
  json["strain_energy"] = last.strain_energy;
  json["kinetic_energy"] = last.kinetic_energy;
  json["max_displacement"] = last.max_displacement;
  json["min_det_f"] = last.min_det_f;
  if (last.min_gap) json["min_gap"] = *last.min_gap;
  json["buckled"] = summary.buckled;
  json["inverted"] = summary.inverted;
  json["probes"] = json["reactions"] = Json::object();
  for (const auto& [name, displacement] : last.probes)
    json["probes"][name]["displacement"] = to_json(displacement, summary.dimension);
  for (const auto& [name, force, moment] : last.reactions) {
    json["reactions"][name]["force"] = to_json(force, summary.dimension);
    json["reactions"][name]["moment"] = to_json(moment);
  }
  for (const auto& [name, force, moment, displacement] : last.obstacles) {
    json["obstacles"][name]["force"] = to_json(force, summary.dimension);
    json["obstacles"][name]["moment"] = to_json(moment);
    json["obstacles"][name]["displacement"] = to_json(displacement, summary.dimension);
  }
  json["eigenvalues"] = summary.eigenvalues;
  json["frequencies"] = Json::array();
  for (const double value : summary.eigenvalues)
    json["frequencies"].push_back(std::sqrt(value) / (2 * std::numbers::pi));
  for (const auto& [body, eigenvalue, residual, effective_mass] : summary.linear_modes) {
    json["residuals"].push_back(residual);
    json["effective_masses"].push_back(to_json(effective_mass, summary.dimension));
    json["mode_bodies"].push_back(body);
  }
  if (summary.animated_det_f) {
    json["animation"]["max_det_f"] = summary.animated_det_f->second;
    json["animation"]["min_det_f"] = summary.animated_det_f->first;
  }
  json["warnings"] = summary.warnings;
  return json;
}

}  // namespace pliant
