#include "commands.hpp"

namespace pliant {

Json export_command(Context& context, const std::string& result, const ExportRequest& request) {
  Json report;
  context.comm.on_root([&] {
    for (const auto& file : export_result(ResultReader(result), request, context.progress))
      report["files"].push_back(file.string());
  });
  return report;
}

}  // namespace pliant
