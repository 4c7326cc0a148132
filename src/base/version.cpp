#include "base/version.h"

namespace banyan {

const char* version() { return BANYAN_VERSION; }

}  // namespace banyan
