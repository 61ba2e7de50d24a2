#include "io/result/result_folder.hpp"

#include "base/error.hpp"
#include "io/result/result_layout.hpp"

namespace pliant {
namespace {

constexpr const char* kResultFiles[] = {kResultFile,     "result.xdmf", "summary.json",
                                        "history.csv",   "case.toml",   "distortion.csv",
                                        "distortion.svg"};

}  // namespace

void require_no_result(const std::filesystem::path& folder) {
  for (const char* name : kResultFiles) {
    std::error_code ignored;
    if (!exists(folder / name, ignored)) continue;
    throw InputError(folder, fmt::format("the folder already holds a result ({})", name),
                     "pass --overwrite to replace it, or choose another with --out");
  }
}

void clear_result(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  for (const char* name : kResultFiles) {
    if (!error) remove(folder / name, error);
  }
  if (error)
    throw InputError(folder, "cannot be written: " + error.message(),
                     "choose another folder with --out");
}

}  // namespace pliant
