#include "analysis/sweep/scores.hpp"

#include "analysis/compare.hpp"
#include "io/result/result_folder.hpp"
#include "parallel/stop_request.hpp"

namespace pliant {

Json scores_of(const std::string& id, const std::string& reference, const Ledger& ledger) {
  const std::filesystem::path file = ledger.run_folder(id) / ("against_" + reference + ".json");
  Json scores = read_record(file);
  if (!scores.is_null() && is_as_new_as(file, ledger.run_folder(id) / kSummaryFile) &&
      is_as_new_as(file, ledger.run_folder(reference) / kSummaryFile))
    return scores;
  if (is_stop_requested(Comm(MPI_COMM_SELF))) return {};
  try {
    const Comparison found = compare(ResultReader(ledger.run_folder(id)),
                                     ResultReader(ledger.run_folder(reference)), std::nullopt);
    scores = scores_of(found);
    write_record(file, scores);
    return scores;
  } catch (const Error& error) {
    return {{"error", error.what()}};
  }
}

}  // namespace pliant
