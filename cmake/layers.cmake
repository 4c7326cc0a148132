# Makes src/NAME a library on top of the previous layer; further arguments are libraries that it uses.
# Each folder is reachable only through its own include directory, so including a later layer does not compile.
function(banyan_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  if(NOT previous_layer)
    set(previous_layer banyan_common)
  endif()
  set(include_dir ${CMAKE_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_dir})
  file(CREATE_LINK ${CMAKE_SOURCE_DIR}/src/${name} ${include_dir}/${name} SYMBOLIC)

  add_library(banyan_${name} STATIC ${sources})
  target_include_directories(banyan_${name} PUBLIC ${include_dir})
  target_link_libraries(banyan_${name} PUBLIC ${previous_layer} ${ARGN})
  set(previous_layer banyan_${name} PARENT_SCOPE)

  if(BANYAN_PRECOMPILE AND name STREQUAL base)
    target_precompile_headers(banyan_base PRIVATE
      <algorithm> <chrono> <condition_variable> <filesystem> <functional> <future> <map> <memory> <mutex>
      <optional> <ranges> <set> <string> <thread> <unordered_map> <variant> <vector> <boost/json.hpp> <fmt/format.h>)
  elseif(BANYAN_PRECOMPILE)
    target_precompile_headers(banyan_${name} REUSE_FROM banyan_base)
  endif()
endfunction()
