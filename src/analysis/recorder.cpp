#include "analysis/recorder.hpp"

#include "analysis/fields.hpp"
#include "analysis/resume/run_folder.hpp"
#include "io/files.hpp"
#include "io/result/result_folder.hpp"
#include "scene/stored/stored_basis.hpp"

namespace pliant {

Recorder::Recorder(const Scene& scene, RunFolder* folder, Timings& timings)
    : scene_(scene), folder_(folder), timings_(timings) {
  for (const auto& body : scene.bodies()) parts_.push_back({body->header, &body->slice()});
  obstacles_.reserve(scene.spec().obstacles.size());  // the parts point into it
  for (const Obstacle& obstacle : scene.obstacles()) {
    parts_.push_back({{obstacle.spec().name, "obstacle", scene.dimension(), simplex_cell(2, 1)},
                      &obstacles_.emplace_back(distribute_slices(scene.comm(), obstacle.shown()))});
  }
}

bool Recorder::wants(const std::string& field) const {
  return std::ranges::count(scene_.spec().output.fields, field) > 0;
}

void Recorder::start(const Simulation* simulation, std::vector<PartField>& fields) {
  const Case& spec = scene_.spec();
  const std::filesystem::path& path = folder_->path();
  folder_->begin(scene_.resolved_case(), 0);
  scene_.comm().on_root([&] { history_.emplace(path / kHistoryFile); });
  writer_.emplace(scene_.comm(), path / kResultFile, path / kViewFile, parts_,
                  spec.output.is_single_precision);
  writer_->set_text("provenance", folder_->provenance().dump(-1, ' ', true));
  // Pictures need to know which way is up.
  const Vec3 up = scene_.up();
  writer_->append_rows("/Pliant/up", 3, std::span(up.data(), scene_.comm().is_root() ? 3 : 0));

  for (size_t b = 0; const auto& body : scene_.bodies()) {
    const SkinningBasis* basis = simulation != nullptr ? simulation->models()[b].basis() : nullptr;
    body->store(*writer_, part_group(b), basis);
    if (basis != nullptr) store_basis(*writer_, part_group(b), *basis);
    std::ranges::move(constant_fields(*body, b++, spec.output.fields), std::back_inserter(fields));
  }
  if (wants("rest_position")) add_rest_positions(fields);
  if (wants("body")) add_part_numbers(fields);
}

void Recorder::add_rest_positions(std::vector<PartField>& fields) const {
  for (size_t p = 0; p < parts_.size(); ++p) {
    const std::vector<Vec3>& points = parts_[p].slice->points;
    const auto* rest = reinterpret_cast<const double*>(points.data());
    fields.push_back(
        {p, FieldOn::points, {"rest_position", 3, {rest, rest + 3 * points.size()}}, true});
  }
}

// Where one body has its number on cells and another on points, every part has both.
void Recorder::add_part_numbers(std::vector<PartField>& fields) const {
  for (const FieldOn on : {FieldOn::points, FieldOn::cells}) {
    if (std::ranges::none_of(scene_.bodies(), [&](const auto& body) { return body->sites == on; }))
      continue;
    for (size_t p = 0; p < parts_.size(); ++p) {
      const auto& [header, slice] = parts_[p];
      const size_t rows = on == FieldOn::points ? slice->points.size()
                                                : slice->connectivity.size() / header.cell.nodes;
      fields.push_back({p, on, {"body", 1, std::vector<double>(rows, p)}, true});
    }
  }
}

void Recorder::resume(double time) {
  const Timed timed(timings_.write);
  const std::filesystem::path& path = folder_->path();
  const ResultMark& mark = folder_->mark();
  folder_->begin(scene_.resolved_case(), time);
  writer_.emplace(scene_.comm(), path / kResultFile, path / kViewFile, parts_,
                  scene_.spec().output.is_single_precision, mark);
  scene_.comm().on_root([&] { history_.emplace(path / kHistoryFile, mark.history_bytes); });
}

ResultMark Recorder::secure() {
  ResultMark mark = writer_->secure();
  scene_.comm().on_root([&] { mark.history_bytes = history_->secure(); });
  return mark;
}

void Recorder::write(double time, std::vector<std::vector<double>> displacements,
                     std::vector<PartField> fields) {
  for (size_t p = displacements.size(); p < parts_.size(); ++p)
    displacements.emplace_back(3 * parts_[p].slice->points.size());
  for (size_t p = 0; p < parts_.size() && wants("displacement"); ++p) {
    fields.push_back({p, FieldOn::points, {"displacement", 3, displacements[p]}});
  }
  writer_->write_frame(time, displacements, fields);
}

void Recorder::write_frame(const Simulation& simulation) {
  if (folder_ == nullptr) return;
  const Timed timed(timings_.write);
  std::vector<PartField> fields;
  if (!writer_) start(&simulation, fields);
  std::vector<std::vector<double>> displacements;
  const ContactForces forces = contact_forces(simulation, scene_.spec().output.fields);
  for (size_t b = 0; const Model& model : simulation.models()) {
    const ConstVectorView x = simulation.of_body(simulation.state().x, b);
    displacements.push_back(point_slice(model.body(), model.points().displacements(x)));
    if (model.basis() != nullptr) {
      store_shared(*writer_, part_group(b) + "/handles", model.basis()->handles(x).reshaped());
    } else {
      model.body().store_state(*writer_, part_group(b), x);
    }
    std::ranges::move(state_fields(simulation, b++, forces, scene_.spec().output.fields),
                      std::back_inserter(fields));
  }
  for (size_t k = 0; k < obstacles_.size(); ++k) {
    const ContactModel& contact = *simulation.contact();
    const std::vector<Vec3> u = contact.obstacles().displacements(
        contact.of_obstacles(simulation.state().x), k, obstacles_[k].points);
    const auto* first = reinterpret_cast<const double*>(u.data());
    displacements.emplace_back(first, first + 3 * u.size());
  }
  write(simulation.state().time, std::move(displacements), std::move(fields));
}

void Recorder::write_frame(double time, std::span<const Vector> unknowns,
                           std::vector<std::vector<double>> displacements,
                           std::vector<PartField> fields) {
  if (folder_ == nullptr) return;
  const Timed timed(timings_.write);
  if (!writer_) start(nullptr, fields);
  for (size_t b = 0; b < unknowns.size(); ++b)
    scene_.bodies()[b]->store_state(*writer_, part_group(b), unknowns[b]);
  write(time, std::move(displacements), std::move(fields));
}

void Recorder::write_rest_frame(std::vector<PartField> fields) {
  if (folder_ == nullptr) return;
  const Timed timed(timings_.write);
  start(nullptr, fields);
  write(0, {}, std::move(fields));
}

void Recorder::write_history(const CsvWriter::Row& row) {
  if (writer_) scene_.comm().on_root([&] { history_->append(row); });
}

void Recorder::write_text(const char* file, const std::string& text) {
  if (folder_ != nullptr) scene_.comm().on_root([&] { write_file(folder_->path() / file, text); });
}

void Recorder::close() {
  if (!writer_) return;
  writer_->finish();
  writer_.reset();
}

void Recorder::write_summary(const std::string& text) {
  if (!folder_->has_begun()) folder_->begin(scene_.resolved_case(), 0);
  write_text(kSummaryFile, text);
}

}  // namespace pliant
