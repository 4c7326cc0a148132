#include <gmock/gmock.h>

#include "sandbox/roles.h"

int main(int argc, char** argv) {
  banyan::take_sandbox_role(argc, argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
