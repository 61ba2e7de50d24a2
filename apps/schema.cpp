#include "analysis/case_schema.hpp"
#include "command_set.hpp"

namespace pliant {

void add_schema(CommandSet& commands) {
  commands.add("schema", "Print a JSON Schema of the case, for editors", [](Context& context) {
    Json schema = case_schema();
    context.text = json_text(schema);
    return schema;
  });
}

}  // namespace pliant
