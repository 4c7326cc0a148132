// Specs and guidelines, each with the project that owns it.
#include <algorithm>

#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "files/read.h"
#include "files/text_file.h"
#include "governance/project_documents.h"

namespace banyan {
namespace {

struct ListedDocument {
  std::string kind;
  std::string project;
  std::string project_id;
  std::string path;
  std::string summary;
};
BOOST_DESCRIBE_STRUCT(ListedDocument, (), (kind, project, project_id, path, summary));

ListedDocument listed_document(const Boundary& boundary, const ProjectDocument& document) {
  return {std::string(document.kind()), document.owner->name, document.owner->project_id, document.label(),
          document_summary(boundary, document)};
}

struct SpecShowArguments {
  BANYAN_POSITIONAL(std::string, path, "As `spec list` shows it");
};
BOOST_DESCRIBE_STRUCT(SpecShowArguments, (), (path));

struct WholeDocument : ListedDocument {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(WholeDocument, (ListedDocument), (text));

std::string whole_document_text(const WholeDocument& document) {
  return document.text.empty() || document.text.ends_with('\n') ? document.text : document.text + '\n';
}

WholeDocument show_project_document(Request& request, const SpecShowArguments& given) {
  const Boundary boundary = boundary_of(request);
  const std::string& typed = given.path;
  const Location file = locate_for(request, from_launch_directory(request, typed), Intent::read);
  for (const Root* root : boundary.scope().search_order()) {
    const auto documents = documents_in(boundary, *root).found;
    // By its label first: the path of a link is that of its target.
    auto found = std::ranges::find(documents, typed, &ProjectDocument::label);
    if (found == documents.end()) found = std::ranges::find(documents, file.label(), &ProjectDocument::label);
    if (found == documents.end()) continue;
    const std::string bytes = read_text(file);
    return {listed_document(boundary, *found), TextFile(bytes).text()};
  }
  throw Error(ErrorKind::not_found, file.label() + " is no spec or guideline", "`banyan spec list` shows them.");
}

struct DocumentListing {
  std::vector<ListedDocument> documents;
};
BOOST_DESCRIBE_STRUCT(DocumentListing, (), (documents));

std::string document_listing_text(const DocumentListing& listing) {
  return table(mapped(listing.documents,
                      [&](const ListedDocument& each) { return Strings{each.kind, each.path, each.summary}; }));
}

struct SpecListArguments {
  BANYAN_OPTIONAL_POSITIONAL(std::string, root, "Only this root");
};
BOOST_DESCRIBE_STRUCT(SpecListArguments, (), (root));

struct SpecsToolArguments {
  BANYAN_OPTION(std::string, root, "");
};
BOOST_DESCRIBE_STRUCT(SpecsToolArguments, (), (root));

template <class Arguments, std::size_t limit>
DocumentListing list_project_documents(Request& request, const Arguments&) {
  const Boundary boundary = boundary_of(request);
  const Root* named = root_argument_of(request);
  std::vector<ListedDocument> listed;
  std::size_t left_out = 0;
  for (const Root* root : boundary.scope().search_order()) {
    if (named != nullptr && root->name != named->name) continue;
    const ProjectDocuments documents = documents_in(boundary, *root);
    for (const std::string& notice : documents.notices) request.notice(notice);
    for (const ProjectDocument& document : documents.found) {
      if (listed.size() == limit) {
        ++left_out;
        continue;
      }
      listed.push_back(listed_document(boundary, document));
    }
  }
  if (listed.empty()) request.notice("No specs in openspec/specs, and no guidelines in guidelines/.");
  if (left_out > 0) request.notice("Left out: " + counted(left_out, "document") + ". Name a root, or use glob.");
  return {std::move(listed)};
}

}  // namespace

Operations spec_listing_operations() {
  return {
      {.name = "spec.list",
       .reach = Reach::direction,
       .summary = "List the specs and guidelines in scope, with their owners",
       .handler = handler_of<list_project_documents<SpecListArguments, SIZE_MAX>, document_listing_text>},
      {.name = "spec.show",
       .reach = Reach::direction,
       .summary = "Print a spec or a guideline",
       .handler = handler_of<show_project_document, whole_document_text>},
      {.name = "specs",
       .door = Door::tool,
       .summary = "List each root's specs and guidelines.",
       .handler = handler_of<list_project_documents<SpecsToolArguments, 200>, document_listing_text>},
  };
}

}  // namespace banyan
