// The tool that compiles or lints a project.
#include "api/tools/check_run.h"
#include "api/tools/git_target.h"
#include "api/typed.h"

namespace banyan {
namespace {

struct DiagnosticsArguments {
  BANYAN_OPTION(std::string, root, "");
  BANYAN_OPTION(std::int64_t, timeout, "Seconds", .minimum = 1) = default_check_seconds;
};
BOOST_DESCRIBE_STRUCT(DiagnosticsArguments, (), (root, timeout));

CheckReport diagnostics_tool(Request& request, const DiagnosticsArguments& given) {
  return check_project(request,
                       {Check::diagnostics, directory_argument(request, given.root, Intent::write), {}, given.timeout});
}

}  // namespace

Operations check_tools() {
  return {
      {.name = "diagnostics",
       .door = Door::tool,
       .effect = Effect::executes,
       .summary = "Compile or lint a project; errors as root:path:line.",
       .handler = handler_of<diagnostics_tool, &CheckReport::text>},
  };
}

}  // namespace banyan
