#pragma once

#include <functional>

#include "index/file_set.h"
#include "index/text/line_matcher.h"
#include "os/handles.h"

namespace banyan {

/// Reads listed files one after another, into one buffer. A link, or a file that has gone, yields nothing.
/// Throws if a file is unreadable or too large.
class ContentReader {
 public:
  struct Outcome {
    FileStatus status;
    bool binary = false;
  };

  /// Calls `use` with all the bytes, unless the file is binary. A declared encoding arrives as UTF-8.
  Outcome with_content(const FileGroup& group, std::size_t file, const std::function<void(std::string_view)>& use);

  /// Calls `use` with the searchable text of each part that the file is listed with, or else of all of it.
  void with_text(const FileGroup& group, std::size_t file, const LineMatcher& matcher,
                 const std::function<void(std::string_view text, std::size_t first_line)>& use);

 private:
  Fd open_listed(const FileGroup& group, std::size_t file);
  std::string_view read(const Fd& input, std::uint64_t offset, std::size_t size);

  std::string buffer_;
  // The last directory that several files in a row were in, which spares the kernel most of each path.
  const FileGroup* group_ = nullptr;
  std::string prefix_;
  Fd directory_;
};

}  // namespace banyan
