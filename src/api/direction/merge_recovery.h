#pragma once

namespace banyan {

class Request;

/// Finishes or takes back each merge that a crash has left, and clears the locks that it has left of Banyan's. It takes
/// a request, since git needs an environment and none is stored. Never throws.
void recover_merges(Request& request);

}  // namespace banyan
