#include "analysis/transient.hpp"

#include "analysis/frame_times.hpp"
#include "analysis/reading.hpp"
#include "analysis/resume/kept_bases.hpp"
#include "base/heap.hpp"

namespace pliant {
namespace {

// Of the step that the case asks for.
constexpr double kShortestStep = 1.0 / 4096;
constexpr double kShortestWaryStep = 1.0 / 64;

// Steps from frame to frame. A step that fails is halved, and one that comes easily is doubled.
class Transient {
 public:
  Transient(const Scene& scene, Recorder& recorder, Checkpoints& checkpoints, Progress& progress,
            Summary& summary)
      : spec_(scene.spec()),
        recorder_(recorder),
        checkpoints_(checkpoints),
        progress_(progress),
        summary_(summary),
        simulation_(scene, summary.seconds, progress),
        longest_(longest_step(spec_)),
        length_(longest_) {
    simulation_.stop_when([&checkpoints] { return checkpoints.must_stop(); });
  }

  void run() {
    for (const Model& model : simulation_.models())
      summary_.unknowns += model.space().block().total_size();
    progress_.say(describe_size(summary_));
    if (const CheckpointReader* earlier = checkpoints_.earlier()) {
      restore(*earlier);
      checkpoints_.resume(time());
    } else {
      write_frame();
      record_step(0);
    }
    progress_.start(time() / spec_.time.end);
    while (true) {
      const bool is_last = time() >= spec_.time.end;
      checkpoints_.offer(time(), is_last, [&](CheckpointWriter& writer) { save(writer); });
      if (is_last) return;
      const double stop = next_frame_time(spec_, last_frame_time_);
      try_step_towards(stop);
      if (time() >= spec_.time.end) drop_preconditioners();
      if (time() >= stop) write_frame();
    }
  }

 private:
  double time() const { return simulation_.state().time; }

  // A frame's fields can then have their memory.
  void drop_preconditioners() {
    for (const Model& model : simulation_.models()) model.space().block().forget();
    release_heap();
  }

  void write_frame() {
    recorder_.write_frame(simulation_);
    ++summary_.frames;
    last_frame_time_ = time();
  }

  void save(CheckpointWriter& writer) const {
    simulation_.save(writer);
    writer.put_numbers("stepping", {length_, last_frame_time_, last_gap_, unstable_by_});
  }

  void restore(const CheckpointReader& reader) {
    simulation_.restore(reader);
    const std::vector<double> numbers = reader.numbers("stepping");
    length_ = numbers[0];
    last_frame_time_ = numbers[1];
    last_gap_ = numbers[2];
    unstable_by_ = numbers[3];
  }

  void try_step_towards(double stop) {
    const double steps_left = std::ceil((stop - time()) / length_ - 1e-6);
    const double next = steps_left <= 1 ? stop : time() + (stop - time()) / steps_left;
    const double length = next - time();
    const NewtonResult result = simulation_.step_to(next, length > kShortestWaryStep * longest_);
    if (result.outcome == NewtonResult::Outcome::stopped) return;
    summary_.newton_iterations += result.iterations;
    unrecorded_iterations_ += result.iterations;
    if (result.left_unstable_state) unstable_by_ = std::min(unstable_by_, next);
    if (!result.converged()) {
      length_ = length / 2;
      if (length_ < kShortestStep * longest_) give_up(result);
      return;
    }
    if (result.iterations <= spec_.solver.max_iterations / 4)
      length_ = std::min(2 * length_, longest_);
    if (next >= unstable_by_ && !std::exchange(summary_.buckled, true)) {
      progress_.warn(fmt::format(
          "it buckled before t = {:.6g}; the result is one of the stable states beyond", next));
    }
    ++summary_.steps;
    record_step(std::exchange(unrecorded_iterations_, 0));
    progress_.advance(time() / spec_.time.end,
                      fmt::format("t = {:.6g}, step {}", time(), summary_.steps));
  }

  void record_step(int newton_iterations) {
    Reading reading = take_reading(simulation_);
    CsvWriter::Row row = history_row(reading, summary_.dimension);
    row.emplace_back("newton_iterations", newton_iterations);
    const std::int64_t linear_iterations =
        simulation_.linear_iterations() - recorded_linear_iterations_;
    row.emplace_back("linear_iterations", linear_iterations);
    recorder_.write_history(row);
    recorded_linear_iterations_ += linear_iterations;
    summary_.linear_iterations += linear_iterations;
    if (reading.min_det_f <= 0 && !std::exchange(summary_.inverted, true)) {
      progress_.warn(fmt::format(
          "cells are inverted at t = {:.6g} (det F = {:.3g}); neo_hookean would not let them",
          time(), reading.min_det_f));
    }
    last_gap_ = reading.min_gap.value_or(0);
    reading.min_det_f = std::min(reading.min_det_f, summary_.last.min_det_f);
    if (summary_.last.min_gap) reading.min_gap = std::min(reading.min_gap, summary_.last.min_gap);
    summary_.last = std::move(reading);
  }

  [[noreturn]] void give_up(const NewtonResult& result) {
    simulation_.return_to_last_state();
    if (time() > last_frame_time_) write_frame();
    const auto [reason, cure] = diagnose(result);
    throw ConvergenceError(
        fmt::format("{}: did not converge beyond t = {:.6g}, the last state that did: {}",
                    spec_.path.string(), time(), reason),
        cure);
  }

  std::pair<std::string, std::string> diagnose(const NewtonResult& result) const {
    const Scene& scene = simulation_.scene();
    if (simulation_.contact() != nullptr &&
        (!result.has_arrived || last_gap_ < 0.01 * scene.contact_distance())) {
      return {"an obstacle or a fix crushes a body, or drives it into another",
              "the frames up to there are kept; stop that motion earlier, or push the obstacle by "
              "a `force`"};
    }
    for (size_t b = 0; b < scene.bodies().size(); ++b) {
      if (!scene.is_loose(b)) continue;
      return {fmt::format("contact may not hold body '{}', which no fix does",
                          scene.bodies()[b]->spec.name),
              "the frames up to there are kept; add a [[body.fix]] or friction, or use analysis = "
              "\"dynamic\""};
    }
    using enum NewtonResult::Outcome;
    return {
        result.outcome == singular    ? "the stiffness became singular"
        : result.outcome == collapsed ? "the body collapsed and turned inside out"
        : result.outcome == stalled   ? "no step lowered the energy"
                                      : "Newton ran out of iterations",
        spec_.analysis == Analysis::statics
            ? "the body may not carry a larger load; the frames up to there are kept; lower the "
              "load, or use analysis = \"dynamic\""
            : "the frames up to there are kept; shorten time.step, or raise solver.max_iterations"};
  }

  const Case& spec_;
  Recorder& recorder_;
  Checkpoints& checkpoints_;
  Progress& progress_;
  Summary& summary_;
  Simulation simulation_;
  double longest_;
  double length_;
  int unrecorded_iterations_ = 0;
  std::int64_t recorded_linear_iterations_ = 0;  // by this job
  double last_frame_time_ = 0;
  double last_gap_ = 0;
  double unstable_by_ =
      std::numeric_limits<double>::infinity();  // shorter steps may then bend smoothly
};

}  // namespace

void run_transient(const Scene& scene, Recorder& recorder, Checkpoints& checkpoints,
                   Progress& progress, Summary& summary) {
  if (const CheckpointReader* earlier = checkpoints.earlier()) {
    const Timed timed(summary.seconds.basis);
    restore_reductions(*earlier, scene);
  }
  Transient(scene, recorder, checkpoints, progress, summary).run();
}

}  // namespace pliant
