#pragma once

#include "analysis/simulation.hpp"
#include "io/result/csv.hpp"

namespace pliant {

class RunFolder;

// Fills a result's folder. It touches nothing before the first frame, so that a case which turns
// out to be bad leaves an earlier result alone. Calls are collective.
class Recorder {
 public:
  // Without a folder it records nothing.
  Recorder(const Scene& scene, RunFolder* folder, Timings& timings);

  // In place of the first frame: goes on where the folder's checkpoint was written.
  void resume(double time);
  // Puts all that is written on the disk.
  ResultMark secure();

  void write_frame(const Simulation& simulation);
  // From each body's unknowns at full order, and the slice of its points' displacements.
  void write_frame(double time, std::span<const Vector> unknowns,
                   std::vector<std::vector<double>> displacements, std::vector<PartField> fields);
  void write_rest_frame(std::vector<PartField> fields);
  void write_history(const CsvWriter::Row& row);
  void write_text(const char* file, const std::string& text);  // after the first frame
  bool has_started() const { return writer_.has_value(); }
  void close();  // of the frames
  void write_summary(const std::string& text);

 private:
  void start(const Simulation* simulation, std::vector<PartField>& fields);
  void add_rest_positions(std::vector<PartField>& fields) const;
  void add_part_numbers(std::vector<PartField>& fields) const;
  void write(double time, std::vector<std::vector<double>> displacements,
             std::vector<PartField> fields);
  bool wants(const std::string& field) const;

  const Scene& scene_;
  RunFolder* folder_;
  Timings& timings_;
  std::vector<InputSlice> obstacles_;
  std::vector<ResultWriter::Part> parts_;
  std::optional<ResultWriter> writer_;
  std::optional<CsvWriter> history_;  // the root's
};

}  // namespace pliant
