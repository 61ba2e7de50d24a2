#include "analysis/reading.hpp"

namespace pliant {

void read_probes(const Body& body, Reading& reading,
                 const std::function<Vec3(Index point)>& displacement) {
  for (const auto& [name, weights] : body.probes) {
    Vec3& sum = reading.probes.emplace_back(name, Vec3::Zero()).second;
    for (const auto& [point, weight] : weights) sum += weight * displacement(point);
    body.comm.sum_each(sum);
  }
}

Reading take_reading(const Simulation& simulation) {
  const Comm& comm = simulation.scene().comm();
  Reading reading{.time = simulation.state().time,
                  .strain_energy = simulation.strain_energy(),
                  .min_det_f = simulation.min_det_f()};
  for (size_t b = 0; const Model& model : simulation.models()) {
    const Body& body = model.body();
    const ConstVectorView x = simulation.of_body(simulation.state().x, b);
    const ConstVectorView v = simulation.of_body(simulation.state().v, b);
    reading.kinetic_energy += comm.sum(0.5 * v.dot(model.space().mass_times(v)));

    const Points& points = model.points();
    std::vector<Vec3> u = points.displacements(x, body.watched);
    if (body.sites == FieldOn::points && reading.time >= simulation.scene().spec().time.end)
      std::copy_n(points.displacements(x).begin(), body.owned_points, std::back_inserter(u));
    for (const Vec3& moved : u)
      reading.max_displacement = std::max(reading.max_displacement, moved.norm());
    read_probes(body, reading, [&](Index point) {
      return points.displacements(x, {&point, 1})[0];
    });

    std::ranges::copy(model.supports().reactions(x, simulation.of_body(simulation.gradient(), b++)),
                      std::back_inserter(reading.reactions));
  }
  reading.max_displacement = comm.max(reading.max_displacement);
  if (const ContactModel* model = simulation.contact()) {
    const Vector& x = simulation.state().x;
    reading.obstacles = model->obstacle_loads(x);
    reading.min_gap = model->contact().min_gap(x);
  }
  return reading;
}

// A user's name never starts a column's, so no spreadsheet takes it for a formula.
CsvWriter::Row history_row(const Reading& reading, int dimension) {
  CsvWriter::Row row{{"time", reading.time},
                     {"strain_energy", reading.strain_energy},
                     {"kinetic_energy", reading.kinetic_energy},
                     {"max_displacement", reading.max_displacement},
                     {"min_det_f", reading.min_det_f}};
  if (reading.min_gap) row.emplace_back("min_gap", *reading.min_gap);
  const auto add = [&](const std::string& name, const Vec3& vector, int first, int end) {
    for (int k = first; k < end; ++k) row.emplace_back(name + '.' + "xyz"[k], vector[k]);
  };
  for (const auto& [name, displacement] : reading.probes)
    add("probe." + name, displacement, 0, dimension);
  for (const auto& [name, force, moment] : reading.reactions) {
    add("reaction." + name + ".force", force, 0, dimension);
    add("reaction." + name + ".moment", moment, dimension == 2 ? 2 : 0, 3);
  }
  for (const auto& [name, force, moment, displacement] : reading.obstacles) {
    add("obstacle." + name + ".force", force, 0, dimension);
    add("obstacle." + name + ".moment", moment, dimension == 2 ? 2 : 0, 3);
  }
  return row;
}

}  // namespace pliant
