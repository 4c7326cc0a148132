#include "checkpoint/restore/restore_journal.h"

#include <fmt/format.h>

#include "base/ids.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "checkpoint/packing.h"
#include "checkpoint/restore/restore_writer.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr std::uint64_t journal_format = 1;
constexpr std::size_t most_named_as_skipped = 10;

void pack_version(Packer& output, const FileVersion& version) {
  output.number(static_cast<std::uint64_t>(version.kind))
      .number(version.mode)
      .number(version.size)
      .text(version.content);
}

FileVersion unpack_version(Unpacker& input) {
  return {static_cast<EntryKind>(input.number()), static_cast<std::uint32_t>(input.number()), input.number(),
          std::string(input.text())};
}

FileChange unpack_step(Unpacker& input) {
  return {std::string(input.text()), input.text(), std::string(input.text()), unpack_version(input),
          unpack_version(input)};
}

std::string skipped_sentence(const std::vector<FileChange>& steps, const std::map<std::size_t, std::string>& skipped) {
  std::vector<std::string> named;
  named.reserve(skipped.size());
  for (const auto& [index, cause] : skipped) named.push_back(printable(steps[index].label() + " (" + cause + ')'));
  return named.empty() ? "" : " Left alone: " + join_some(named, most_named_as_skipped) + '.';
}

}  // namespace

void RestoreJournal::write(const Entry& entry) {
  Packer output(journal_format);
  output.number(entry.inverted ? 1 : 0);
  for (const FileChange& step : entry.steps) {
    output.text(step.root).text(step.root_path.native()).text(step.path);
    pack_version(output, step.before);
    pack_version(output, step.after);
  }
  database_.execute("INSERT OR REPLACE INTO restores (id, previous, steps) VALUES (?, ?, ?)",
                    {entry.id, entry.previous, output.bytes()});
}

std::map<std::size_t, std::string> RestoreJournal::carry_out(const ObjectStore& objects,
                                                             const std::vector<FileChange>& steps,
                                                             const std::string& previous,
                                                             const std::function<void()>& on_journalled) {
  Entry entry{new_id('r'), previous, steps};
  const ScopeExit end([&] {
    const std::lock_guard lock(mutex_);
    under_way_.erase(entry.id);
  });
  database_.transaction([&] {
    const std::lock_guard lock(mutex_);
    // A row that a full disk kept from being deleted must not be run on top of this restore at the next start.
    for (const std::string& id : database_.values("SELECT id FROM restores WHERE outcome = ''")) {
      if (!under_way_.contains(id)) database_.execute("DELETE FROM restores WHERE id = ?", {id});
    }
    under_way_.insert(entry.id);
    write(entry);
    if (on_journalled) on_journalled();
  });
  const auto close = [&] { database_.execute("DELETE FROM restores WHERE id = ?", {entry.id}); };
  std::map<std::size_t, std::string> skipped;
  try {
    skipped = finish(objects, entry, false);
  } catch (const Error&) {
    close();
    throw;
  }
  close();
  return skipped;
}

std::map<std::size_t, std::string> RestoreJournal::finish(const ObjectStore& objects, Entry& entry, bool interrupted) {
  RestoreWriter writer(objects, entry.id, entry.steps);
  std::string failure;
  try {
    if (interrupted) writer.clean_up();
    writer.run();
    return writer.skipped();
  } catch (const std::exception& error) {
    failure = error.what();
  }
  bool half_done = entry.inverted;
  try {
    // First, since on a full disk the drafts hold the room that the row needs.
    writer.clean_up();
    if (!entry.inverted) {
      entry.inverted = true;
      for (FileChange& step : entry.steps) std::swap(step.before, step.after);
      try {
        write(entry);
      } catch (const std::exception& error) {
        // Going back matters more. A crash on the way would have the restore tried again, which ends whole too.
        failure += fmt::format(" (and in the journal: {})", error.what());
      }
      RestoreWriter(objects, entry.id, entry.steps).run();
    }
  } catch (const std::exception& error) {
    half_done = interrupted || writer.has_begun();
    if (half_done) failure += fmt::format("; and on going back: {}", error.what());
  }
  if (!half_done) {
    throw Error(ErrorKind::failed, failure + ", so nothing was restored", "Remove the cause and try again.");
  }
  throw Error(ErrorKind::failed, failure + ", so only some files were restored",
              "Nothing is lost. Remove the cause, then try again or run `banyan checkpoint restore " + entry.previous +
                  "` to go back.");
}

void RestoreJournal::recover(const std::function<const ObjectStore&()>& objects) {
  for (const Row& row : database_.query("SELECT id, previous, steps FROM restores WHERE outcome = '' ORDER BY rowid")) {
    Entry entry{row.get("id"), row.get("previous")};
    std::string outcome;
    try {
      const std::string packed = row.get("steps");
      Unpacker input(packed, journal_format);
      entry.inverted = input.number() != 0;
      while (!input.done()) entry.steps.push_back(unpack_step(input));
      const auto skipped = finish(objects(), entry, true);
      outcome = fmt::format("A restore was interrupted and has now been {}.{}",
                            entry.inverted ? "taken back" : "completed", skipped_sentence(entry.steps, skipped));
    } catch (const std::exception& error) {
      outcome = fmt::format("A restore was interrupted, and completing it failed: {}.", printable(error.what()));
    }
    outcome += fmt::format(" Checkpoint {} holds the files from before it.", entry.previous);
    database_.execute("UPDATE restores SET steps = '', outcome = ? WHERE id = ?", {outcome, entry.id});
  }
}

std::vector<std::string> RestoreJournal::take_outcomes() {
  std::vector<std::string> outcomes;
  for (const Row& row : database_.query("SELECT id, outcome FROM restores WHERE outcome != '' ORDER BY rowid")) {
    if (database_.execute("DELETE FROM restores WHERE id = ?", {row.get("id")}) > 0)
      outcomes.push_back(row.get("outcome"));
  }
  return outcomes;
}

}  // namespace banyan
