#pragma once

#include <functional>
#include <stop_token>

#include "index/text/content_reader.h"

// Both read the listed files on all cores.
namespace banyan {

/// The number of matching lines in each file of each group.
using MatchCounts = std::vector<std::vector<std::uint32_t>>;

/// Only counts are kept, so memory does not grow with the number of matches; a page reads the few files that it
/// shows again.
MatchCounts count_matches(const FileSet& files, const TextPattern& pattern, Omissions& omissions,
                          const std::stop_token& stop = {});

/// Appends one match to the output.
using MatchFormat = void (*)(std::string& output, std::string_view label, std::size_t line, std::string_view text);

/// Hands `emit` every match in order, a piece at a time, and returns their number. A slow `emit` holds the scan back.
std::size_t stream_matches(const FileSet& files, const TextPattern& pattern, MatchFormat format,
                           const std::function<void(std::string_view)>& emit, Omissions& omissions,
                           const std::stop_token& stop = {});

}  // namespace banyan
