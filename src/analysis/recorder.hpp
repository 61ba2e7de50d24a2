#pragma once

#include "analysis/simulation.hpp"
#include "io/result/csv.hpp"

namespace pliant {

// Fills a result's folder. It touches nothing before the first frame, so that a case which turns
// out to be bad leaves an earlier result alone. Calls are collective.
class Recorder {
 public:
  // Without a folder it records nothing.
  Recorder(const Scene& scene, std::optional<std::filesystem::path> folder, Timings& timings);

  void write_frame(const Simulation& simulation);
  // From each body's unknowns at full order, and the slice of its points' displacements.
  void write_frame(double time, std::span<const Vector> unknowns,
                   std::vector<std::vector<double>> displacements, std::vector<PartField> fields);
  void write_rest_frame(std::vector<PartField> fields);
  void write_history(const CsvWriter::Row& row);
  void write_text(const char* file, const std::string& text);  // after the first frame
  bool has_started() const { return writer_.has_value(); }
  void finish(const std::string& summary);

 private:
  void start(const Simulation* simulation, std::vector<PartField>& fields);
  void write(double time, std::vector<std::vector<double>> displacements,
             std::vector<PartField> fields);
  bool wants(const std::string& field) const;

  const Scene& scene_;
  std::optional<std::filesystem::path> folder_;
  Timings& timings_;
  std::vector<InputSlice> obstacles_;
  std::vector<ResultWriter::Part> parts_;
  std::optional<ResultWriter> writer_;
  std::optional<CsvWriter> history_;
};

}  // namespace pliant
