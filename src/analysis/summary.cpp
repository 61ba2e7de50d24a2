#include "analysis/summary.hpp"

#include <nlohmann/json.hpp>

#include <numbers>

#include "base/version.hpp"

namespace pliant {

Json to_json(const Vec3& vector, int dimension) {
  return std::vector(vector.begin(), vector.begin() + dimension);
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json to_json(const Summary& summary) {
  const Timings& seconds = summary.seconds;
  const Reading& last = summary.last;
  Json json;
  json["format"] = 1;
  json["version"] = kVersion;
  json["status"] = summary.failure ? "failed" : "done";
  if (summary.failure) json["error"] = summary.failure->what();
  json["ranks"] = summary.ranks;
  json["unknowns"] = summary.unknowns;
  json["steps"] = summary.steps;
  json["frames"] = summary.frames;
  json["time"] = last.time;
  json["newton_iterations"] = summary.newton_iterations;
  json["linear_iterations"] = summary.linear_iterations;
  for (const auto& [name, value] : {std::pair{"total", summary.total_seconds},
                                    {"read", seconds.read},
                                    {"basis", seconds.basis},
                                    {"assemble", seconds.assemble},
                                    {"solve", seconds.solve},
                                    {"contact", seconds.contact},
                                    {"write", seconds.write}}) {
    json["seconds"][name] = value;
  }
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
