#include "symbols/parsing.h"

#include <xxhash.h>

#include <functional>

#include "base/error.h"
#include "base/parallel.h"
#include "symbols/source.h"

namespace banyan {
namespace {

// Large enough to dwarf the start of a sandbox, small enough to keep to a deadline.
constexpr std::size_t ctags_batch_bytes = 3 << 20;
constexpr std::size_t files_worth_a_sandbox = 8;

bool holds_word(std::string_view text, std::string_view word) {
  const std::boyer_moore_horspool_searcher searcher(word.begin(), word.end());
  for (const auto* from = text.begin();;) {
    const auto [start, end] = searcher(from, text.end());
    if (start == text.end()) return false;
    if ((start == text.begin() || !is_name_byte(start[-1])) && (end == text.end() || !is_name_byte(*end))) return true;
    from = start + 1;
  }
}

/// One thread's share of the work.
class BatchParser {
 public:
  BatchParser(const Fd& root, const Ctags& ctags, SymbolStore& store, const ParseOptions& options)
      : root_(root), ctags_(ctags), store_(store), options_(options) {}

  void add(ParseJob& job) {
    job.outcome = ParseJob::Outcome::done;
    SourceText source{job.node->name};
    try {
      source.content = read_source(root_, job.path, job.node->encoding_name());
    } catch (const Error& failure) {
      job.problem = failure.what();
    }
    if (source.content.empty() || !(source.content.starts_with("#!") || ctags_.knows(source.name))) return;
    if (!options_.word.empty() && !holds_word(source.content, options_.word)) {
      job.outcome = ParseJob::Outcome::lacks_word;
      return;
    }

    const auto seed = XXH3_64bits_withSeed(source.name.data(), source.name.size(), ctags_.identity());
    job.key = XXH3_64bits_withSeed(source.content.data(), source.content.size(), seed);
    if (const auto record = store_.load(job.key)) {
      job.names = record->defined();
      return;
    }
    bytes_ += source.content.size();
    sources_.push_back(std::move(source));
    jobs_.push_back(&job);
    if (bytes_ >= ctags_batch_bytes) flush();
  }

  void flush() {
    const auto parsed = ctags_.parse(sources_, options_.stop);
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      ParseJob& job = *jobs_[index];
      if (const auto& symbols = parsed[index]) {
        const SymbolRecord record(*symbols, sources_[index].content);
        store_.save(job.key, record);
        job.names = record.defined();
      } else {
        job.key = 0;
        job.problem = "ctags crashes or hangs on it";
      }
    }
    sources_.clear();
    jobs_.clear();
    bytes_ = 0;
  }

 private:
  const Fd& root_;
  const Ctags& ctags_;
  SymbolStore& store_;
  const ParseOptions& options_;
  std::vector<SourceText> sources_;
  std::vector<ParseJob*> jobs_;
  std::size_t bytes_ = 0;
};

}  // namespace

void parse_files(const fs::path& root, std::span<ParseJob> jobs, const Ctags& ctags, SymbolStore& store,
                 const ParseOptions& options) {
  if (jobs.empty()) return;
  const Fd directory = open_canonical(root);
  const auto work = [&](const NextJob& next) {
    BatchParser parser(directory, ctags, store, options);
    for (auto job = next(); job && now() < options.deadline; job = next()) {
      throw_if_stopped(options.stop);
      parser.add(jobs[*job]);
    }
    parser.flush();
  };
  in_parallel(jobs.size(), work,
              options.in_background ? 1 : std::min(parallel_limit(), jobs.size() / files_worth_a_sandbox));
}

}  // namespace banyan
