#pragma once

namespace banyan {

/// A sandbox is made by the running binary, started anew. If `main` was given such arguments, this does that and never
/// returns.
void take_sandbox_role(int argc, char** argv);

}  // namespace banyan
