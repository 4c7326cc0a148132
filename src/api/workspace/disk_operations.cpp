// `banyan disk`.
#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/progress.h"
#include "api/typed.h"
#include "base/text.h"
#include "checkpoint/checkpoints.h"
#include "contents/objects.h"
#include "direction/spare/spares.h"
#include "index/text/text_index.h"
#include "os/delete_tree.h"
#include "os/disk_use.h"
#include "sandbox/caches.h"
#include "session/sessions.h"
#include "session/temporary_files.h"
#include "turn/retention.h"

namespace banyan {
namespace {

struct DiskPart {
  std::string name;
  std::uint64_t bytes = 0;
  fs::path path;
  std::string freed_by;
};
BOOST_DESCRIBE_STRUCT(DiskPart, (), (name, bytes, path, freed_by));

struct DiskReport {
  std::vector<DiskPart> parts;
  std::uint64_t bytes = 0;
  Omittable<std::uint64_t> freed_bytes;
};
BOOST_DESCRIBE_STRUCT(DiskReport, (), (parts, bytes, freed_bytes));

DiskReport measure_disk(Request& request) {
  const Directories& directories = request.services().directories;
  const char* by_this = "`banyan disk --free`";
  DiskReport report;
  // Each part is counted without those before it.
  DiskUse use(request.stop());
  const auto add = [&](const std::string& name, const fs::path& path, const char* freed_by, std::uint64_t more = 0) {
    show_progress(request, "measuring " + name);
    report.bytes += report.parts.emplace_back(DiskPart{name, more + use.add(path), path, freed_by}).bytes;
  };
  std::uint64_t spares = 0;
  for (const Spare& spare : request.services().spares.all()) spares += use.add(spare.directory);
  add("directions", directories.data / "directions", "`banyan direction remove NAME`");
  add("spares", directories.data / "directions", by_this, spares);
  add("files of removed directions", directories.data / "removed", "deleting that folder, once you need none");
  add("checkpoints", directories.data / "checkpoints", "`banyan checkpoint prune --keep N`");
  add("agents", directories.data / "agents", "`banyan agent remove NAME`");
  add("sandboxes' downloads", private_files(directories), by_this);
  add("indexes", directories.cache, by_this);
  add("chats and other state", directories.data, "`banyan session delete ID`");
  return report;
}

void free_disk(Request& request) {
  Services& services = request.services();
  SessionHost& host = services.sessions.host();
  show_progress(request, "freeing space");
  for (const Spare& spare : services.spares.all()) services.spares.drop(spare);
  drop_checkpoints(host, expired_checkpoints(host));
  host.checkpoints.objects().compact(request.stop());
  services.sessions.release_idle();
  const auto has_sandbox = [](const auto& session) {
    return session->busy() || session->template existing_part<TemporaryFiles>();
  };
  if (std::ranges::any_of(services.sessions.in_memory(), has_sandbox))
    return request.notice("The downloads and indexes stay, since sessions are running.");
  services.text_index.forget("/");
  for (const fs::path& folder : entries_of_type(services.directories.cache, fs::file_type::directory))
    delete_tree(folder);
}

struct DiskArguments {
  BANYAN_OPTION(bool, free, "Delete what can be made again, and the checkpoints that have expired");
};
BOOST_DESCRIBE_STRUCT(DiskArguments, (), (free));

DiskReport report_disk(Request& request, const DiskArguments& given) {
  DiskReport before = measure_disk(request);
  if (!given.free) return before;
  free_disk(request);
  DiskReport after = measure_disk(request);
  after.freed_bytes = before.bytes - std::min(before.bytes, after.bytes);
  return after;
}

std::string disk_text(const DiskReport& report) {
  std::vector<Strings> rows{{"", "", "freed by"}};
  for (const DiskPart& part : report.parts) {
    if (part.bytes > 0)
      rows.push_back({part.name, human_size(part.bytes),
                      part.path.filename() == "removed" ? "deleting " + part.path.string() : part.freed_by});
  }
  rows.push_back({"in all", human_size(report.bytes)});
  return table(rows) + (report.freed_bytes ? fmt::format("Freed {}.\n", human_size(*report.freed_bytes)) : "");
}

}  // namespace

Operations disk_operations() {
  return {{.name = "disk",
           .reach = Reach::machine,
           .effect = Effect::discards,
           .summary = "Show what Banyan keeps on disk, and free what can go",
           .handler = handler_of<report_disk, disk_text>}};
}

}  // namespace banyan
