#include "symbols/file_purpose.h"

#include <re2/re2.h>

namespace banyan {

bool is_test_or_example(std::string_view path) {
  static const RE2 convention(
      R"((?:^|/)(?i:_*(?:(?:self)?tests?|specs?|e2e|testdata|fixtures?|mocks|examples?|samples?|demos?|docs?|)"
      R"(bench(?:es|marks?)?)_*)/|)"
      R"((?:^|/)(?:test_[^/]*|conftest\.py|tests?\.\w+)$|(?:[._-](?:test|spec|unittest)s?|[a-z]Tests?)\.\w+$)",
      RE2::Latin1);
  return RE2::PartialMatch({path.data(), path.size()}, convention);
}

}  // namespace banyan
