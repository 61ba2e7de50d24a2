#include "analysis/fit/bench.hpp"

#include <fmt/format.h>

#include "analysis/fit/poke.hpp"
#include "base/error.hpp"

namespace pliant {

Bench::Bench(const Comm& comm, const FitCase& spec, int rows) : comm_(comm) {
  comm.together([&] { measurements_ = read_measurements(spec, rows); });
  for (const Measurement& m : measurements_) {
    const bool is_mine = std::ssize(experiments_) % comm.size() == comm.rank();
    experiments_.push_back(!is_mine ? nullptr
                           : m.test
                               ? make_stress_test(*m.test, m.at, m.is_true_stress)
                               : make_poke(spec.puck, m.entry.indenter, m.at, spec.refinement));
  }
}

std::vector<LoadResponse> Bench::respond(const Law& law, std::span<const Law> nearby) {
  std::vector<LoadResponse> responses;
  auto failed = static_cast<double>(measurements_.size());
  for (size_t k = 0; k < measurements_.size(); ++k) {
    const auto rows = measurements_[k].at.size();
    responses.push_back({Vector::Zero(rows), Matrix::Zero(rows, nearby.size())});
    if (!experiments_[k] || failed < k) continue;
    if (auto response = experiments_[k]->respond(law, nearby)) {
      responses[k] = std::move(*response);
    } else {
      failed = k;
    }
  }
  failed = comm_.min(failed);
  if (failed < measurements_.size()) {
    const Measurement& m = measurements_[static_cast<size_t>(failed)];
    throw ConvergenceError(
        fmt::format(
            "{}: {} finds no stable equilibrium in {}, at young = {:.4g} and poisson = {:.4g}",
            m.entry.place, law.kind.name, m.name, law.young(), law.poisson()),
        "leave out the largest deformations, as a poke's `depth` does, or try another law; `pliant "
        "material show` tells "
        "where one is stable");
  }
  for (LoadResponse& response : responses) {
    comm_.sum_each(response.loads);
    comm_.sum_each(response.changes);
    response.visited = {comm_.min(response.visited.low), comm_.max(response.visited.high)};
  }
  return responses;
}

}  // namespace pliant
