#pragma once

#include <optional>
#include <string>

#include "os/files.h"

// The managed note is Banyan's, and so is never a direction's work nor an edit of the user's.
namespace banyan {

using FileContent = std::optional<std::string>;  // none: there is no file

/// The usual names, and what a link by such a name may lead to.
bool may_hold_note(std::string_view path);

/// The note's body with plain line ends; empty if there is none, or it is damaged.
std::string note_in(const FileContent& content);

/// `content` with this body for its note, or with none if that is empty. A damaged note stays as it is.
FileContent renoted(const FileContent& content, const std::string& body);

/// A regular file's content, if it has a note. No link is followed, since an agent may have made it.
FileContent read_noted_file(const fs::path& work_tree, const std::string& path);

}  // namespace banyan
