#include "turn/guard/baseline.h"

#include "base/ids.h"
#include "base/pause.h"
#include "base/scope_exit.h"
#include "base/thread.h"
#include "checkpoint/packing.h"
#include "os/handles.h"
#include "turn/guard/aside_store.h"

namespace banyan {
namespace {

constexpr std::uint64_t baseline_format = 1;
constexpr std::size_t largest_baseline = 1 << 30;
constexpr std::chrono::milliseconds baseline_beat{100};
constexpr Timestamp outlived_baseline_kept_ms = Timestamp{7} * 24 * 60 * 60'000;

fs::path baselines_folder(const Directories& directories) { return directories.data / "baselines"; }

template <class Paths>
void pack_paths(Packer& output, const Paths& paths) {
  output.number(paths.size());
  for (const fs::path& path : paths) output.text(path.native());
}

template <class Paths>
void unpack_paths(Unpacker& input, Paths& paths) {
  for (std::uint64_t left = input.number(); left > 0; --left) paths.insert(paths.end(), input.text());
}

std::string pack_baseline(const Baseline& baseline) {
  Packer output(baseline_format);
  output.text(pack_session(baseline.session)).number(baseline.is_run ? 1 : 0).number(baseline.is_unsure ? 1 : 0);
  output.number(baseline.started_at).number(baseline.controls.files.size());
  for (const auto& [path, control] : baseline.controls.files) {
    output.text(path.native()).number(static_cast<std::uint64_t>(control.role));
    output.text(pack_control_version(control.version)).text(control.git_dir.native()).number(control.is_named ? 1 : 0);
  }
  pack_paths(output, baseline.controls.git_dirs);
  pack_paths(output, baseline.controls.unsearched);
  pack_paths(output, baseline.long_known);
  return output.bytes();
}

Baseline read_baseline(const fs::path& file) {
  const std::string packed = read_file(file, largest_baseline).value_or("");
  Unpacker input(packed, baseline_format);
  Baseline baseline;
  baseline.session = unpack_session(input.text());
  baseline.is_run = input.number() != 0;
  baseline.is_unsure = input.number() != 0;
  baseline.started_at = static_cast<Timestamp>(input.number());
  for (std::uint64_t left = input.number(); left > 0; --left) {
    Control& control = baseline.controls.files[input.text()];
    control.role = static_cast<ControlRole>(input.number());
    control.version = unpack_control_version(input.text());
    control.git_dir = input.text();
    control.is_named = input.number() != 0;
  }
  unpack_paths(input, baseline.controls.git_dirs);
  unpack_paths(input, baseline.controls.unsearched);
  unpack_paths(input, baseline.long_known);
  return baseline;
}

void remove_baseline(const fs::path& file) {
  std::error_code already_gone;
  fs::remove(file, already_gone);
}

}  // namespace

BaselineFile::BaselineFile(const Directories& directories, const Baseline& baseline)
    : path_(private_directory(baselines_folder(directories)) / new_id('b')) {
  const fs::path draft = path_.native() + ".draft";
  const ScopeExit tidy([&] { remove_baseline(draft); });
  file_ = try_lock(draft);
  write_all(file_.get(), pack_baseline(baseline));
  redating_ = start_thread([this](const std::stop_token& stop) {
    while (pause_for(baseline_beat, stop)) set_modified(file_, now() * 1'000'000);
  });
  fs::rename(draft, path_);
}

BaselineFile::~BaselineFile() { remove_baseline(path_); }

void for_each_abandoned_baseline(const Directories& directories,
                                 const std::function<void(const Baseline&, Timestamp)>& use) {
  for (const fs::path& path : paths_in(baselines_folder(directories))) {
    std::error_code gone;
    if (path.has_extension()) {
      const auto age = fs::file_time_type::clock::now() - fs::last_write_time(path, gone);
      if (!gone && age > std::chrono::milliseconds(outlived_baseline_kept_ms)) remove_baseline(path);
      continue;
    }
    const Fd file = try_lock(path);
    if (!file) continue;
    const ScopeExit used([&] { remove_baseline(path); });
    const FileStatus status = status_of(file);
    // Its turn has ended since the folder was listed.
    if (status.size == 0 || status.links == 0) continue;
    const Baseline baseline = read_baseline(path);
    use(baseline, (status.modified_ns / 1'000'000) + baseline_beat.count());
    if (baseline.is_run) fs::rename(path, path.native() + '.' + baseline.session.id, gone);
  }
}

void for_each_outlived_baseline(const Directories& directories, const std::string& session,
                                const std::function<void(const Baseline&)>& use) {
  for (const fs::path& path : paths_in(baselines_folder(directories))) {
    if (path.extension() != '.' + session) continue;
    const ScopeExit used([&] { remove_baseline(path); });
    use(read_baseline(path));
  }
}

}  // namespace banyan
