// Specs and guidelines, each with the project that owns it.
#include <algorithm>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/tools/tool_paths.h"
#include "base/text.h"
#include "files/read.h"
#include "files/text_file.h"
#include "governance/project_documents.h"

namespace banyan {
namespace {

json::object project_document_json(const ProjectDocument& document, const std::string& summary) {
  return {{"kind", document.kind()},
          {"project", document.owner->name},
          {"project_id", document.owner->project_id},
          {"path", document.label()},
          {"summary", summary}};
}

Reply show_project_document(Request& request) {
  const Boundary boundary = boundary_of(request);
  const std::string typed = request.text("path");
  const Location file = locate_for(request, from_launch_directory(request, typed), Intent::read);
  for (const Root* root : boundary.scope().search_order()) {
    const auto documents = documents_in(boundary, *root).found;
    // By its label first: the path of a link is that of its target.
    auto found = std::ranges::find(documents, typed, &ProjectDocument::label);
    if (found == documents.end()) found = std::ranges::find(documents, file.label(), &ProjectDocument::label);
    if (found == documents.end()) continue;
    const std::string bytes = read_text(file);
    std::string text = TextFile(bytes).text();
    json::object data = project_document_json(*found, document_summary(boundary, *found));
    data["text"] = text;
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    return {std::move(text), std::move(data)};
  }
  throw Error(ErrorKind::not_found, file.label() + " is no spec or guideline", "`banyan spec list` shows them.");
}

Reply list_project_documents(Request& request, std::size_t limit) {
  const Boundary boundary = boundary_of(request);
  const Root* named = root_argument_of(request);
  std::vector<std::vector<std::string>> rows;
  json::array data;
  std::size_t left_out = 0;
  for (const Root* root : boundary.scope().search_order()) {
    if (named != nullptr && root->name != named->name) continue;
    const ProjectDocuments documents = documents_in(boundary, *root);
    for (const std::string& notice : documents.notices) request.notice(notice);
    for (const ProjectDocument& document : documents.found) {
      if (rows.size() == limit) {
        ++left_out;
        continue;
      }
      const std::string summary = document_summary(boundary, document);
      rows.push_back({std::string(document.kind()), document.label(), summary});
      data.push_back(project_document_json(document, summary));
    }
  }
  if (rows.empty()) request.notice("No specs in openspec/specs, and no guidelines in guidelines/.");
  if (left_out > 0) request.notice("Left out: " + counted(left_out, "document") + ". Name a root, or use glob.");
  return {table(rows), json::object{{"documents", std::move(data)}}};
}

}  // namespace

Operations spec_listing_operations() {
  return {
      {.name = "spec.list",
       .summary = "List the specs and guidelines in scope, with their owners",
       .params = {optional_positional("root", "Only this root")},
       .handler = [](Request& request) { return list_project_documents(request, SIZE_MAX); }},
      {.name = "spec.show",
       .summary = "Print a spec or a guideline",
       .params = {positional("path", "As `spec list` shows it")},
       .handler = show_project_document},
      {.name = "specs",
       .door = Door::tool,
       .summary = "List each root's specs and guidelines.",
       .params = {{.name = "root"}},
       .handler = [](Request& request) { return list_project_documents(request, 200); }},
  };
}

}  // namespace banyan
