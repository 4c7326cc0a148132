#include "workspace/folder_path.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/error.h"

namespace banyan {
namespace {

std::string expand_variables(std::string_view text, const Caller& caller) {
  std::string expanded;
  for (auto start = text.find("${"); start != std::string_view::npos; start = text.find("${")) {
    const auto end = text.find('}', start);
    if (end == std::string_view::npos) throw Error(ErrorKind::failed, "a ${ has no closing }");
    std::string_view name = text.substr(start + 2, end - start - 2);
    if (name.starts_with("env:")) name.remove_prefix(4);
    const std::string value = variable(caller.env, name == "userHome" ? "HOME" : name);
    if (value.empty()) throw Error(ErrorKind::failed, "the variable " + std::string(name) + " is not set");
    expanded.append(text.substr(0, start)).append(value);
    text.remove_prefix(end + 1);
  }
  return expanded.append(text);
}

void require_local(std::string_view path) {
  if (path.find('\0') != std::string_view::npos) throw Error(ErrorKind::failed, "the path holds a NUL character");
  const std::string_view rest = path.starts_with('/') ? path.substr(1) : path;
  const bool drive = rest.size() > 2 && std::isalpha(static_cast<unsigned char>(rest[0])) != 0 && rest[1] == ':' &&
                     (rest[2] == '/' || rest[2] == '\\');
  if (drive || path.starts_with("\\\\")) throw Error(ErrorKind::refused, "that is a Windows path");
}

}  // namespace

fs::path folder_from_path(const std::string& path, const Caller& caller) {
  if (path.empty()) throw Error(ErrorKind::failed, "the path is empty");
  if (path.find("://") != std::string::npos) return folder_from_uri(path);
  std::string expanded = expand_variables(path, caller);
  require_local(expanded);
  // A file saved on Windows separates with backslashes.
  std::ranges::replace(expanded, '\\', '/');
  return caller.absolute(expanded);
}

fs::path folder_from_uri(const std::string& uri) {
  std::string_view rest;
  for (const std::string_view scheme : {"file://localhost/", "file:///", "file:/"}) {
    if (rest.empty() && uri.starts_with(scheme)) rest = std::string_view(uri).substr(scheme.size() - 1);
  }
  if (rest.empty() || rest.starts_with("//")) {
    throw Error(ErrorKind::failed, "that is a remote folder, and Banyan works on local ones");
  }
  std::string path;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    unsigned char byte = rest.front();
    if (byte == '%') {
      if (rest.size() < 3 || std::from_chars(rest.data() + 1, rest.data() + 3, byte, 16).ptr != rest.data() + 3) {
        throw Error(ErrorKind::failed, "a % in a URI must be followed by two hexadecimal digits");
      }
      rest.remove_prefix(2);
    }
    path += static_cast<char>(byte);
  }
  require_local(path);
  return normal_path(path);
}

}  // namespace banyan
