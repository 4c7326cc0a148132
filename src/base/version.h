#pragma once

namespace banyan {

const char* version();

}  // namespace banyan
