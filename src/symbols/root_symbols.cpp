#include "symbols/root_symbols.h"

#include <algorithm>
#include <limits>

#include "base/scope_exit.h"
#include "base/text.h"
#include "base/thread.h"

namespace banyan {
namespace {

constexpr std::size_t fewest_files_to_sieve = 200;
constexpr std::size_t files_per_background_step = 300;
constexpr std::size_t most_words_remembered = 10'000;

bool may_be_source(const std::string& path, const Node& node, const Ctags& ctags) {
  if (!node.is_file() || node.ignored) return false;
  const bool may_be_script = (node.status.mode & 0100) != 0 && node.name.find('.') == std::string::npos;
  return (may_be_script || ctags.knows(node.name)) && std::ranges::none_of(split(path, '/'), is_control_name);
}

}  // namespace

bool is_control_name(std::string_view name) { return name == ".hg" || name == ".svn" || name == ".jj"; }

void RootSymbols::update(const FileTree& tree, const Ctags& ctags) {
  if (tree.top != tree_.top) ++updates_;
  for_each_change(tree_.top.get(), tree.top.get(), [&](const std::string& path, const NodePtr&, const NodePtr& node) {
    apply_change(path, node, ctags);
  });
  tree_ = tree;
}

void RootSymbols::apply_change(const std::string& path, const NodePtr& node, const Ctags& ctags) {
  if (const auto old = files_.find(path); old != files_.end()) {
    if (old->second.counted) to_uncount_.push_back(old->second.key);
    if (!old->second.parsed) --unparsed_;
    files_.erase(old);
    problems_.erase(path);
  }
  control_entries_.erase(path);
  if (!node) return;
  if (is_control_name(node->name)) control_entries_.insert(path);
  if (!may_be_source(path, *node, ctags)) return;
  files_.emplace(path, SourceFile{node, updates_});
  ++unparsed_;
}

std::vector<std::string> RootSymbols::nested_repositories() const {
  std::set<std::string> prefixes(tree_.git_directories.begin(), tree_.git_directories.end());
  for (const std::string& path : control_entries_) prefixes.insert(path.substr(0, path.rfind('/') + 1));
  std::vector<std::string> outermost;
  for (const std::string& prefix : prefixes) {
    if (!prefix.empty() && (outermost.empty() || !prefix.starts_with(outermost.back()))) outermost.push_back(prefix);
  }
  return outermost;
}

std::size_t RootSymbols::parse(const Ctags& ctags, const std::vector<std::string>& excluded,
                               const ParseOptions& options, const Sieve& sieve) {
  if (unparsed_ == 0) return 0;
  // What was excluded was not looked at, so the word is done only for the same exclusions.
  const std::string question = options.word + '/' + join(excluded, "/");
  const std::uint64_t done = words_done_.contains(question) ? words_done_[question] : 0;
  if (done == updates_) return 0;
  std::vector<ParseJob> jobs;
  const auto consider = [&](const SourceEntry& entry) {
    const auto& [path, file] = entry;
    if (!file.parsed && file.since > done && !lies_beneath(path, excluded)) jobs.push_back({path, file.node});
  };
  if (sieve && done == 0 && unparsed_ >= fewest_files_to_sieve) {
    for (const std::string& path : sieve()) {
      if (const auto found = files_.find(path); found != files_.end()) consider(*found);
    }
  } else {
    std::ranges::for_each(files_, consider);
  }

  parse_files(directory_, jobs, ctags, store_, options);
  adopt(jobs);
  std::erase_if(jobs, [](const ParseJob& job) { return job.outcome != ParseJob::Outcome::not_reached; });
  const std::size_t left = jobs.size();
  if (words_done_.size() > most_words_remembered) words_done_.clear();
  if (left == 0) words_done_[question] = updates_;
  if (left > 0 && !in_background_.exchange(true)) {
    ScopeExit not_started([this] { in_background_ = false; });
    background_ = start_thread([this, ctags, rest = std::move(jobs)](const std::stop_token& stop) mutable {
      parse_in_background(stop, ctags, std::move(rest));
    });
    not_started.dismiss();
  }
  return left;
}

void RootSymbols::adopt(std::vector<ParseJob>& jobs) {
  for (ParseJob& job : jobs) {
    if (job.outcome != ParseJob::Outcome::done) continue;
    const auto found = files_.find(job.path);
    if (found == files_.end() || found->second.node != job.node || found->second.parsed) continue;
    SourceFile& file = found->second;
    file.parsed = true;
    file.key = job.key;
    file.names = std::move(job.names);
    for (const NameKey name : file.names) file.filter[name >> 56] = true;
    if (!job.problem.empty()) problems_[job.path] = job.problem;
    --unparsed_;
  }
}

void RootSymbols::parse_in_background(const std::stop_token& stop, const Ctags& ctags, std::vector<ParseJob> jobs) {
  // From the end, so that it does not race a question for the same files.
  try {
    while (!jobs.empty() && !stop.stop_requested()) {
      std::vector<ParseJob> step;
      for (const auto held = lock(); !jobs.empty() && step.size() < files_per_background_step; jobs.pop_back()) {
        const auto found = files_.find(jobs.back().path);
        if (found != files_.end() && !found->second.parsed) step.push_back({found->first, found->second.node});
      }
      parse_files(directory_, step, ctags, store_,
                  {.deadline = std::numeric_limits<Timestamp>::max(), .in_background = true, .stop = stop});
      const auto held = lock();
      adopt(step);
    }
  } catch (const std::exception&) {
    jobs.clear();  // the next question meets the same failure, and has someone to tell
  }
  in_background_ = false;
}

SymbolRecord RootSymbols::record(ContentKey key) {
  if (auto loaded = store_.load(key)) return std::move(*loaded);
  tree_ = {};
  files_.clear();
  unparsed_ = 0;
  problems_.clear();
  control_entries_.clear();
  counts_ = {};
  to_uncount_.clear();
  throw RecordLost();
}

const ReferenceCounts& RootSymbols::reference_counts(const std::vector<std::string>& excluded) {
  for (const ContentKey key : std::exchange(to_uncount_, {})) counts_.add(record(key).referenced(), -1);
  for (auto& [path, file] : files_) {
    const bool wanted = file.key != 0 && !lies_beneath(path, excluded);
    if (wanted == file.counted) continue;
    counts_.add(record(file.key).referenced(), wanted ? 1 : -1);
    file.counted = wanted;
  }
  return counts_;
}

}  // namespace banyan
